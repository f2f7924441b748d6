// Checks what a CUDA call requires of a path, or passes that on to the callers.

#ifndef CUDACTX_ENGINE_REQUIREMENTS_H
#define CUDACTX_ENGINE_REQUIREMENTS_H

#include "engine/FunctionAnalysis.h"

namespace cudactx::engine {

/// The terms and call chains of \p Required are those of the function being
/// run.
void checkRequirement(FunctionAnalysis &R, State &S, Requirement Required);

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_REQUIREMENTS_H
