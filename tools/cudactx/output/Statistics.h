// Reports on standard error how much of the program was analysed.

#ifndef CUDACTX_RUNNER_OUTPUT_STATISTICS_H
#define CUDACTX_RUNNER_OUTPUT_STATISTICS_H

#include "findings/ProgramResults.h"
#include "project/Project.h"

namespace cudactx::runner {

struct FindingCounts {
  size_t Reported = 0;
  /// By NOLINT.
  size_t Suppressed = 0;
  size_t InBaseline = 0;
};

/// Prints the final line of a run over \p Checked of a project's \p Total
/// units. A clean run prints nothing unless standard error is a terminal.
void printSummary(llvm::ArrayRef<Result> Results, size_t Checked, size_t Total,
                  Console &Log);

/// Names only the first few, unless \p All is set.
void printGivenUp(const rules::Statistics &Stats, bool All, Console &Log);

/// The table of --stats.
void printStatistics(llvm::ArrayRef<Unit *> Units,
                     const rules::Statistics &Stats,
                     const FindingCounts &Findings);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_OUTPUT_STATISTICS_H
