// Chooses the fixes that are safe to apply, and writes them.

#ifndef CUDACTX_RUNNER_FINDINGS_FIXER_H
#define CUDACTX_RUNNER_FINDINGS_FIXER_H

#include "findings/PatchVerifier.h"
#include "findings/ProgramResults.h"

namespace cudactx::runner {

class Fixer {
public:
  Fixer(llvm::ArrayRef<Unit *> Units, const Parser &Clang, PythonUnits &Python,
        unsigned Jobs, Sources &Files, Console &Log)
      : Units(Units), Files(Files), Log(Log),
        Verifier(Units, Clang, Python, Jobs, Files, Log) {}

  /// Selects the fixes that are at least \p Least and hold up once applied,
  /// and warns about those that do not.
  Patch plan(llvm::ArrayRef<Result> Results, Applicability Least);

  /// Replaces all of the files, or none if one has changed or cannot be staged.
  llvm::Error write(const Patch &Changes);

private:
  bool canTrust(const Finding &F);
  const Unit *findRelatedFailedUnit(llvm::StringRef EditedFile);
  bool isAsParsed(llvm::StringRef Path, llvm::StringRef Text) const;
  void accept(llvm::ArrayRef<const Finding *> Some);
  void withhold(const Finding &F, const llvm::Twine &Why);

  llvm::ArrayRef<Unit *> Units;
  Sources &Files;
  Console &Log;
  PatchVerifier Verifier;
  Patch Accepted;
  std::vector<const Finding *> Fixed;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_FINDINGS_FIXER_H
