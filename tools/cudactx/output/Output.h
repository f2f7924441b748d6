// Declares the printers for findings, maps and patches.

#ifndef CUDACTX_RUNNER_OUTPUT_OUTPUT_H
#define CUDACTX_RUNNER_OUTPUT_OUTPUT_H

#include "findings/Omission.h"
#include "findings/Patch.h"
#include "findings/ProgramResults.h"
#include "findings/Sources.h"
#include "llvm/Support/raw_ostream.h"

namespace cudactx::runner {

/// Why a unit could not be checked.
struct UnitFailure {
  std::string File;
  std::string Message;
};

/// The input to every findings printer.
struct OutputData {
  llvm::ArrayRef<Result> Results;
  llvm::ArrayRef<UnitFailure> Failures;
  llvm::ArrayRef<Omission> Omissions;
  Sources &Files;
  /// The repository root. Code hosts expect paths relative to it.
  std::string Root;
  /// See Project::folder().
  std::string ProjectFolder;
};

/// In colour if the stream has colours enabled.
void printText(const OutputData &Data, llvm::raw_ostream &OS);
void printNotes(llvm::ArrayRef<Note> Notes, Sources &Files,
                llvm::raw_ostream &OS);
void printJson(const OutputData &Data, llvm::raw_ostream &OS);
void printSarif(const OutputData &Data, llvm::raw_ostream &OS);
void printGitHub(const OutputData &Data, llvm::raw_ostream &OS);
void printGitLab(const OutputData &Data, llvm::raw_ostream &OS);

/// For each result, a name that is its own and outlasts moved lines.
std::vector<std::string> fingerprints(const OutputData &Data);

/// Paths inside \p Folder are printed relative to it.
void printMapText(llvm::ArrayRef<MapEntry> Contexts, llvm::StringRef Folder,
                  llvm::raw_ostream &OS);
void printMapDot(llvm::ArrayRef<MapEntry> Contexts, llvm::StringRef Folder,
                 llvm::raw_ostream &OS);

/// A unified diff, for `patch -p1` or `git apply` in \p Folder.
void printDiff(const Patch &Changes, Sources &Files, llvm::StringRef Folder,
               llvm::raw_ostream &OS);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_OUTPUT_OUTPUT_H
