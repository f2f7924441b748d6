// Compares the exits of a function, and turns them into its summary.

#ifndef CUDACTX_ENGINE_BALANCE_H
#define CUDACTX_ENGINE_BALANCE_H

#include "engine/Run.h"

namespace cudactx::engine {

/// Records what is left unbalanced at each exit. A fault that the exits prove
/// by disagreeing is mended in the summary, so that callers are not blamed.
void balanceExits(Run &R, States Exits);

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_BALANCE_H
