// One run of the checks over a project, from the database to the output.

#ifndef CUDACTX_RUNNER_RUN_H
#define CUDACTX_RUNNER_RUN_H

#include "CommandLine.h"

namespace cudactx::runner {

/// Returns whether there were findings. A unit that could not be checked is
/// reported to \p Log, and does not stop the run.
llvm::Expected<bool> run(const CommandLine &Options, Console &Log);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_RUN_H
