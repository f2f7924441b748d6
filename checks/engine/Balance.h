// Compares the exits of a function, and turns them into its summary.

#ifndef CUDACTX_ENGINE_BALANCE_H
#define CUDACTX_ENGINE_BALANCE_H

#include "engine/FunctionAnalysis.h"

namespace cudactx::engine {

/// Records what is left unbalanced at each exit. A fault that the exits prove
/// by disagreeing is mended in the summary, so that callers are not blamed.
void balanceExits(FunctionAnalysis &R, States Paths);

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_BALANCE_H
