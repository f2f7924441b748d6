// One line on each check, for --list-checks and SARIF's rules.

#ifndef CUDACTX_RUNNER_OUTPUT_CHECKLIST_H
#define CUDACTX_RUNNER_OUTPUT_CHECKLIST_H

#include "support/Finding.h"

namespace cudactx::runner {

/// Indexed by Check.
constexpr std::array<llvm::StringLiteral, CheckNames.size()> CheckSummaries = {
    "The CUDA runtime or a library runs in a created context",
    "Retains and releases of the primary context do not match",
    "An object's teardown destroys a context that others may use",
    "A context is destroyed by code that did not create it",
    "Pushes and pops of the context stack do not match",
    "A context, or something made in it, is used after its end",
    "A created context is never destroyed",
    "A device is reset while it is still in use",
    "A call needs a current context and there is none",
    "A handle is used under a context other than its own",
    "Teardown can run after the driver's shutdown, and fails there",
    "A call that needs the primary context meets a created one"};

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_OUTPUT_CHECKLIST_H
