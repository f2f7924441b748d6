// Runs the analysis over the parsed units of a project.

#ifndef CUDACTX_RUNNER_FINDINGS_ANALYSIS_H
#define CUDACTX_RUNNER_FINDINGS_ANALYSIS_H

#include "findings/ProgramResults.h"
#include "project/Loader.h"

namespace cudactx::runner {

/// Analyses all of \p Units together, and keeps the findings that the selected
/// units' configurations enable. Uses the cached result if nothing changed.
llvm::Expected<ProgramResults> analyze(llvm::ArrayRef<Unit *> Units,
                                       const Loader &Keys, const Cache &Store);

/// The contents of a summaries file.
llvm::Expected<std::string> summarize(llvm::ArrayRef<Unit *> Units);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_FINDINGS_ANALYSIS_H
