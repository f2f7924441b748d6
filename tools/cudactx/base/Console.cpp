// Prints the runner's own errors, warnings and progress to standard error.

#include "base/Console.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace cudactx::runner {

constexpr StringLiteral Tool = "cudactx";
constexpr StringLiteral EraseLine = "\r\x1b[K";

std::string plainText(StringRef Text) {
  std::string Plain;
  for (unsigned char C : Text) {
    if (C < ' ' || C == 0x7F)
      Plain += "<U+00" + toHex(ArrayRef(C)) + ">";
    else
      Plain += static_cast<char>(C);
  }
  return Plain;
}

bool allowsColor() {
  return sys::Process::GetEnv("NO_COLOR").value_or("").empty();
}

std::string countOf(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

void Console::error(const Twine &Message) {
  endProgress();
  HadErrors = true;
  WithColor::error(errs(), Tool, !allowsColor())
      << plainText(Message.str()) << '\n';
}

void Console::warning(const Twine &Message) {
  if (!Warned.insert(Message.str()).second)
    return;
  endProgress();
  WithColor::warning(errs(), Tool, !allowsColor())
      << plainText(Message.str()) << '\n';
}

void Console::note(const Twine &Message) {
  endProgress();
  WithColor::note(errs(), Tool, !allowsColor())
      << plainText(Message.str()) << '\n';
}

void Console::quote(StringRef Lines) {
  endProgress();
  for (StringRef Line : split(Lines.rtrim('\n'), '\n'))
    if (!Line.empty())
      errs() << plainText(Line) << '\n';
}

void Console::progress(size_t Done, size_t Total, StringRef Subject) {
  if (!errs().is_displayed() || sys::Process::GetEnv("TERM") == "dumb")
    return;
  // A line that wraps could not be erased.
  constexpr size_t Width = 50;
  errs() << EraseLine << '[' << Done << '/' << Total << "] "
         << StringRef(plainText(Subject)).take_back(Width);
  ShowsProgress = true;
}

void Console::endProgress() {
  if (std::exchange(ShowsProgress, false))
    errs() << EraseLine;
}

} // namespace cudactx::runner
