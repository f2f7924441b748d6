// What a run covered, on standard error, so that its silence can be trusted.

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

/// The last line of a run over \p Checked of a project's \p Total units. A
/// clean run in a script says nothing.
void printSummary(llvm::ArrayRef<Result> Results, size_t Checked, size_t Total,
                  Console &Log);

/// Names only the first few, unless \p All is set.
void printGivenUp(llvm::ArrayRef<Note> GivenUp, bool All, Console &Log);

/// The table of --stats.
void printStatistics(llvm::ArrayRef<Unit *> Units,
                     const rules::Statistics &Stats,
                     const FindingCounts &Findings);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_OUTPUT_STATISTICS_H
