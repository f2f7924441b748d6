// Prints findings as GitHub Actions annotations.

#include "base/Console.h"
#include "base/Paths.h"
#include "output/Output.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudactx::runner {

/// Escapes what would end the command, and \p Separators too.
static std::string escape(StringRef Text, StringRef Separators = "") {
  std::string Escaped;
  for (char C : Text) {
    if (StringRef("%\r\n").contains(C) || Separators.contains(C))
      Escaped += "%" + toHex(StringRef(&C, 1));
    else
      Escaped += plainText(StringRef(&C, 1));
  }
  return Escaped;
}

void printGitHub(const OutputData &Data, raw_ostream &OS) {
  auto FileProperty = [&](StringRef Path) {
    return "file=" + escape(shownPath(Path, Data.Root), ":,");
  };
  for (const Result &R : Data.Results) {
    const Finding &F = R.Shown;
    std::string Message = F.Message + " [" + checkName(F.Kind).str() + "]";
    for (const Note &N : F.allNotes())
      Message += ("\n" + shownPath(N.At.File, Data.Root) + ":" +
                  Twine(N.At.Line) + ": note: " + N.Message)
                     .str();
    Message += "\ngrade: " + gradeName(F.grade()).str();
    OS << "::" << R.severity() << ' ' << FileProperty(F.At.File)
       << ",line=" << F.At.Line
       << ",col=" << Data.Files[F.At.File].positionOf(F.At.Offset).Column
       << ",title=" << checkName(F.Kind) << "::" << escape(Message) << '\n';
  }
  for (const UnitFailure &F : Data.Failures)
    OS << "::error " << FileProperty(F.File)
       << ",title=cudactx::" << escape(F.Message) << '\n';
  // Last, since GitHub shows only the first few annotations of each level.
  for (const Omission &O : Data.Omissions) {
    OS << "::" << (O.Severity == "note" ? "notice" : O.Severity) << ' ';
    if (!O.File.empty())
      OS << FileProperty(O.File) << ',';
    if (O.Line)
      OS << "line=" << O.Line << ',';
    OS << "title=cudactx::" << escape(O.Message) << '\n';
  }
}

} // namespace cudactx::runner
