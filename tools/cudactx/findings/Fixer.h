// Chooses the fixes that are safe to apply, and writes them.

#ifndef CUDACTX_RUNNER_FINDINGS_FIXER_H
#define CUDACTX_RUNNER_FINDINGS_FIXER_H

#include "findings/Patch.h"
#include "findings/ProgramResults.h"
#include "findings/Sources.h"
#include "parse/Parser.h"
#include "project/Project.h"

namespace cudactx::runner {

class Fixer {
public:
  Fixer(llvm::ArrayRef<Unit *> Units, const Parser &Clang, unsigned Jobs,
        Sources &Files, Console &Log)
      : Units(Units), Clang(Clang), Jobs(Jobs), Files(Files), Log(Log) {}

  /// Selects the fixes with which every unit still compiles, and warns about
  /// the rest.
  Patch plan(llvm::ArrayRef<Result> Results);

  /// Replaces all of the files, or none if one has changed or cannot be staged.
  llvm::Error write(const Patch &Changes);

private:
  bool canTrust(const Finding &F);
  const Unit *findRelatedFailedUnit(llvm::StringRef EditedFile);
  bool isAsParsed(llvm::StringRef Path, llvm::StringRef Text) const;
  std::string findNewError(const Patch &Changes);
  void withhold(const Finding &F, const llvm::Twine &Why);

  llvm::ArrayRef<Unit *> Units;
  const Parser &Clang;
  unsigned Jobs;
  Sources &Files;
  Console &Log;
};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_FINDINGS_FIXER_H
