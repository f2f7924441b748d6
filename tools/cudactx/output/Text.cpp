// Prints findings in the format of Clang's diagnostics.

#include "base/Console.h"
#include "output/Output.h"
#include "support/Compat.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Frontend/TextDiagnostic.h"

using namespace clang;

namespace cudactx::runner {

static void emit(const Place &At, DiagnosticsEngine::Level Level,
                 const std::string &Message, Sources &Files, raw_ostream &OS) {
  SourceFile &File = Files[At.File];
  DiagnosticOptions &Options =
      File.manager().getDiagnostics().getDiagnosticOptions();
  Options.ShowColors = OS.colors_enabled();
  FullSourceLoc Loc;
  if (File.has(At.Offset))
    Loc = File.locate(At.Offset);
  else
    OS << plainText(At.File) << ':' << At.Line << ':' << At.Column << ": ";
  LangOptions Language;
  TextDiagnostic(OS, Language, compat::passOptions(Options))
      .emitDiagnostic(Loc, Level, plainText(Message), {}, {});
}

void printNotes(ArrayRef<Note> Notes, Sources &Files, raw_ostream &OS) {
  for (const Note &N : Notes)
    emit(N.At, DiagnosticsEngine::Note, N.Message, Files, OS);
}

void printText(const OutputData &Data, raw_ostream &OS) {
  for (const auto &[F, IsError] : Data.Results) {
    emit(F.At, IsError ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning,
         F.Message + " [" + checkName(F.Kind).str() + "]", Data.Files, OS);
    printNotes(F.allNotes(), Data.Files, OS);
  }
}

} // namespace cudactx::runner
