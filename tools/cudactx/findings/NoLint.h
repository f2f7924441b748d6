// NOLINT comments, in all the forms that clang-tidy knows.

#ifndef CUDACTX_RUNNER_FINDINGS_NOLINT_H
#define CUDACTX_RUNNER_FINDINGS_NOLINT_H

#include "base/Console.h"
#include "findings/ProgramResults.h"
#include "findings/Sources.h"

namespace cudactx::runner {

/// Removes suppressed results, and warns about an unmatched NOLINTBEGIN or
/// NOLINTEND.
void dropSuppressed(std::vector<Result> &Results, Sources &Files, Console &Log);

} // namespace cudactx::runner

#endif // CUDACTX_RUNNER_FINDINGS_NOLINT_H
