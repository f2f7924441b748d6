// Judges what a CUDA call demands of a path, or passes that on to the callers.

#ifndef CUDACTX_ENGINE_USES_H
#define CUDACTX_ENGINE_USES_H

#include "engine/Run.h"

namespace cudactx::engine {

/// The terms and events of \p Demand are those of the function being run.
void judgeUse(Run &R, State &S, Use Demand);

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_USES_H
