// Forgets what is current, where that alone keeps many paths from merging.

#ifndef CUDACTX_ENGINE_WIDENING_H
#define CUDACTX_ENGINE_WIDENING_H

#include "engine/State.h"

namespace cudactx::engine {

class FunctionAnalysis;

/// Changes only which context or device is current, and never what is owed.
void widenCurrentContexts(FunctionAnalysis &R, States &Set);

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_WIDENING_H
