// Runs another program, and keeps what it prints.

#include "base/Process.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace cudactx::runner {

Process::Process(ArrayRef<StringRef> Command, StringRef Input) {
  for (auto [Path, Remover] : zip_equal(Paths, Removers)) {
    if (std::error_code Why =
            sys::fs::createTemporaryFile("cudactx", "", Path)) {
      Failure = "cannot make a temporary file: " + Why.message();
      return;
    }
    Remover.setFile(Path);
  }
  if (std::error_code Why = sys::writeFileWithEncoding(Paths[0], Input))
    Failure = "cannot write a temporary file: " + Why.message();
  else
    Started = sys::ExecuteNoWait(
        Command.front(), Command, std::nullopt,
        {Paths[0].str(), Paths[1].str(), Paths[2].str()}, 0, &Failure);
}

Expected<std::string> Process::wait() {
  if (!Failure.empty())
    return createStringError(Failure);
  int Status = sys::Wait(Started, std::nullopt, &Failure).ReturnCode;
  auto Printed = MemoryBuffer::getFile(Paths[Status ? 2 : 1]);
  if (!Printed)
    return errorCodeToError(Printed.getError());
  StringRef Text = (*Printed)->getBuffer();
  if (!Status)
    return Text.str();
  Text = Text.rtrim();
  return createStringError(
      !Text.empty()      ? Text.substr(Text.rfind('\n') + 1).str()
      : !Failure.empty() ? Failure
                         : "it exited with status " + std::to_string(Status));
}

} // namespace cudactx::runner
