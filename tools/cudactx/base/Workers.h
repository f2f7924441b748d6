// Runs tasks in worker processes, so that a crash costs only one task.

#ifndef CUDACTX_RUNNER_BASE_WORKERS_H
#define CUDACTX_RUNNER_BASE_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <string>

namespace cudactx::runner {

/// Calls \p Task for each index below \p Count, in up to \p Jobs forks of this
/// process, which must be single-threaded. Calls \p Done in this process, in
/// order of completion, with each task's result or the reason its worker died.
void runInWorkers(
    size_t Count, unsigned Jobs, llvm::function_ref<std::string(size_t)> Task,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

/// In a task: ends its worker if this lives for longer. 0 is no limit.
struct TimeLimit {
  explicit TimeLimit(unsigned Seconds);
  ~TimeLimit();
};

/// In a task: lets it finish even if the runner is killed.
void outliveRunner();

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_BASE_WORKERS_H
