// The stack entry that an old cufftDestroy has replaced with the primary
// context.
//
// The stack itself is left as the program means it to be. The swap is then one
// fault and not the cause of others, and a fix, which ends it, sees the stack
// that the fixed program will have.

#ifndef CUDACTX_ENGINE_CONTEXTSWAP_H
#define CUDACTX_ENGINE_CONTEXTSWAP_H

#include "engine/CallChain.h"

namespace cudactx::engine {

/// An entry is named by its height: the size of the function's own stack when
/// the entry is on top.
struct ContextSwap {
  ChainId By = NoChain;
  uint16_t Height = 0;
  /// The function has reset the caller's entry.
  bool ResetsCaller = false;

  /// Of two swaps the older is kept, since its entry lasts longer.
  void add(ChainId Call, size_t At) {
    if (By)
      return;
    By = Call;
    Height = At;
  }
  /// The entry is popped or set, or the program looks at it in order to.
  void reset(size_t At) {
    if (Height >= At)
      By = NoChain;
    ResetsCaller |= At == 0;
  }
  /// The call that has swapped the entry, NoChain if none has, or nothing if
  /// only the callers know.
  std::optional<ChainId> find(size_t At) const {
    if (By && Height == At)
      return By;
    return At || ResetsCaller ? std::optional(NoChain) : std::nullopt;
  }
  /// One path that has the swap is enough.
  void merge(const ContextSwap &Other) {
    add(Other.By, Other.Height);
    ResetsCaller |= Other.ResetsCaller;
  }
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_CONTEXTSWAP_H
