// Converts findings to Clang source locations and fix-its.

#include "tidy/TidyReporter.h"
#include "clang-tidy/ClangTidyDiagnosticConsumer.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudactx {

void TidyReporter::report(const Finding &F) {
  SourceLocation At = locate(F.At.File, F.At.Offset);
  if (At.isInvalid())
    return;
  // Pass the text as an argument, so that '%' is not read as a format
  // specifier.
  auto Emit = [&](SourceLocation Loc, DiagnosticIDs::Level Level,
                  StringRef Text, ArrayRef<FixItHint> Hints = {}) {
    Context.diag(checkName(F.Kind), Loc, "%0", Level) << Text << Hints;
  };

  auto EmitNote = [&](const Note &N, ArrayRef<FixItHint> Hints) {
    if (SourceLocation Loc = locate(N.At.File, N.At.Offset); Loc.isValid())
      Emit(Loc, DiagnosticIDs::Note, N.Message, Hints);
    else
      Emit(At, DiagnosticIDs::Note,
           llvm::formatv("{0}:{1}:{2}: {3}", N.At.File, N.At.Line, N.At.Column,
                         N.Message)
               .str(),
           Hints);
  };

  // clang-tidy applies the fix-its of a note only on request, so an unsafe fix
  // goes on one. clangd titles a quick fix with its diagnostic's text, so in an
  // editor every fix has a note of its own.
  std::vector<FixItHint> Hints = hints(F.Repair);
  bool IsSafe = F.Repair.Is == Applicability::Safe;
  ArrayRef<FixItHint> OnWarning, OnNote;
  if (!inEditor())
    (IsSafe ? OnWarning : OnNote) = Hints;
  Emit(At, DiagnosticIDs::Warning, F.Message, OnWarning);
  if (inEditor() && !Hints.empty())
    Emit(At, DiagnosticIDs::Note,
         F.Repair.Title + (IsSafe ? "" : " (unsafe: confirm the notes first)"),
         Hints);
  for (const Note &N : F.Notes)
    EmitNote(N, {});
  for (const Note &N : F.Repair.Notes)
    EmitNote(N, std::exchange(OnNote, {}));
  if (Hints.empty() && !F.Repair.Edits.empty())
    Emit(At, DiagnosticIDs::Note,
         std::string("the fix edits other files too; 'cudactx ") +
             (IsSafe ? "--fix" : "--fix-notes") + "' applies it");
}

void TidyReporter::reportBadConfiguration(llvm::Error E) {
  std::string Message = toString(std::move(E));
  // Editors do not show diagnostics without a location.
  if (inEditor())
    Context.diag("clang-tidy-config",
                 Sources.getLocForStartOfFile(Sources.getMainFileID()), "%0",
                 DiagnosticIDs::Error)
        << Message;
  else
    Context.configurationDiag("%0", DiagnosticIDs::Error) << Message;
}

TidyReporter::SourceFile TidyReporter::file(StringRef Path) {
  auto [It, IsNew] = Files.try_emplace(Path);
  SourceFile &File = It->second;
  if (!IsNew)
    return File;
  OptionalFileEntryRef Entry =
      Sources.getFileManager().getOptionalFileRef(Path);
  if (!Entry)
    return File;
  File.Id = Sources.translateFile(*Entry);
  File.IsInUnit = File.Id.isValid();
  // Loading another unit's file lets a note point into it.
  if (!File.IsInUnit && Sources.getFileManager().getBufferForFile(*Entry))
    File.Id = Sources.createFileID(*Entry, SourceLocation(), SrcMgr::C_User);
  return File;
}

SourceLocation TidyReporter::locate(StringRef Path, unsigned Offset) {
  FileID Id = file(Path).Id;
  if (Id.isInvalid() || Offset > Sources.getFileIDSize(Id))
    return {};
  return Sources.getComposedLoc(Id, Offset);
}

std::vector<FixItHint> TidyReporter::hints(const Fix &Repair) {
  std::vector<FixItHint> Hints;
  for (const Edit &E : Repair.Edits) {
    CharSourceRange Range = CharSourceRange::getCharRange(
        locate(E.File, E.Offset), locate(E.File, E.Offset + E.Length));
    if (Range.isInvalid() || !canEdit(E.File))
      return {};
    // Clang widens a removal to take a space after it, which would spoil the
    // next line's indentation. It leaves a replacement alone.
    bool LosesSpace =
        E.Text.empty() && *Sources.getCharacterData(Range.getEnd()) == ' ';
    if (LosesSpace)
      Range.setEnd(Range.getEnd().getLocWithOffset(1));
    Hints.push_back(
        FixItHint::CreateReplacement(Range, LosesSpace ? " " : E.Text));
  }
  return Hints;
}

bool TidyReporter::canEdit(StringRef Path) {
  SourceFile File = file(Path);
  return inEditor() ? File.Id == Sources.getMainFileID() : File.IsInUnit;
}

bool TidyReporter::inEditor() const { return Context.areDiagsSelfContained(); }

} // namespace cudactx
