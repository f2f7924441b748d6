// Says what a run has not checked, so that its silence can be trusted.

#ifndef CUDACTX_RUNNER_FINDINGS_COVERAGE_H
#define CUDACTX_RUNNER_FINDINGS_COVERAGE_H

#include "base/Console.h"
#include "findings/Baseline.h"
#include "findings/Omission.h"
#include "project/Project.h"

namespace cudactx::runner {

/// What a run has read.
class Coverage {
public:
  /// \p Omissions gets all that is said here to be unchecked.
  Coverage(Project &Code, llvm::ArrayRef<Unit *> Units, Console &Log,
           std::vector<Omission> &Omissions);

  /// Warns of the project's CUDA sources that no unit reads, of the database's
  /// files of an unknown language, and of code that a macro hides.
  void reportOmitted();
  /// Warns of those of \p Paths that no unit reads.
  void reportUnread(llvm::ArrayRef<std::string> Paths);
  /// Says where the analysis stopped short, or had nothing to work on.
  void reportUnanalyzed(const ProgramResults &Found, bool HasFailures);
  /// Names those of a baseline's \p Unmatched entries that were looked for.
  void reportStale(const Baseline &Unmatched) const;

private:
  void warn(llvm::ArrayRef<std::string> Paths, llvm::StringRef Why);
  void reportNothingChecked();

  Project &Code;
  llvm::ArrayRef<Unit *> Units;
  Console &Log;
  std::vector<Omission> &Omissions;
  llvm::StringSet<> Read;
  /// Code that calls CUDA was left out for want of its flags.
  bool LacksDatabase = false;
};

/// Takes back the failure of each unit whose errors are all in functions that
/// cannot reach CUDA.
void excuseHarmlessErrors(llvm::ArrayRef<Unit *> Units,
                          const ProgramResults &Found);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_FINDINGS_COVERAGE_H
