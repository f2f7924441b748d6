// Runs the analysis over the parsed units of a project.

#ifndef CUDACTX_RUNNER_FINDINGS_ANALYSIS_H
#define CUDACTX_RUNNER_FINDINGS_ANALYSIS_H

#include "findings/ProgramResults.h"
#include "project/Loader.h"

namespace cudactx::runner {

/// Each costs an analysis of the whole program.
constexpr unsigned MostConfigurations = 64;

/// What the command line asks of the analysis, beyond each unit's
/// configuration.
struct AnalysisRequest {
  std::optional<rules::SourceLine> Explain;
  std::optional<model::Limits> Max;

  /// Only the results of a usual request are cached.
  bool isUsual() const { return !Explain && !Max; }
};

/// Analyses all of \p Units together, and keeps the findings that the selected
/// units' configurations enable. Uses the cached result if nothing changed.
llvm::Expected<ProgramResults> analyze(llvm::ArrayRef<Unit *> Units,
                                       const Loader &Keys, const Cache &Store,
                                       const AnalysisRequest &Wanted);

/// A note for --explain, on a finding that is hidden because of \p Why.
Note notReported(const Finding &F, const llvm::Twine &Why);

/// The contents of a summaries file.
llvm::Expected<std::string> summarize(llvm::ArrayRef<Unit *> Units);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_FINDINGS_ANALYSIS_H
