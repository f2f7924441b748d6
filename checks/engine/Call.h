// The three ways to execute a call: as a CUDA function, through the callee's
// summary, or knowing nothing of the callee.

#ifndef CUDACTX_ENGINE_CALL_H
#define CUDACTX_ENGINE_CALL_H

#include "engine/FunctionAnalysis.h"

namespace cudactx::engine {

/// A call on one path, with its operands evaluated.
struct Call {
  const ir::Op &Op;
  ChainId Chain;
  llvm::SmallVector<TermId, 8> Args;
  /// Where a scalar result goes, if anything takes it.
  std::optional<TermId> Dest;

  void setResult(FunctionAnalysis &R, State &S, TermId Value) const {
    if (Dest)
      R.store(S, *Dest, Value, Chain);
  }
};

// Each adds the states that follow the call to Out; their Leaves tells whether
// it returned.

/// C.Event has the semantics.
void callCuda(FunctionAnalysis &R, const Call &C, State &&S, States &Out);

void callSummary(FunctionAnalysis &R, const Call &C, ir::FunctionId Callee,
                 State &&S, States &Out);
/// Judges the callee's demands as those of a new thread.
void spawnSummary(FunctionAnalysis &R, const Call &C, ir::FunctionId Callee,
                  State &S);
/// Whether the caller knows a function that the callee calls through an input.
bool suppliesCallback(FunctionAnalysis &R, const Call &C, ir::FunctionId Callee,
                      const State &S);

enum class OpaqueCall : uint8_t {
  Direct,
  Indirect,
  /// The callee makes CUDA calls, but could not be analysed.
  GivenUp,
};
void callOpaque(FunctionAnalysis &R, const Call &C, OpaqueCall Callee,
                State &&S, States &Out);

/// Starts an exception, or the end of the process, at \p Cause.
void leave(FunctionAnalysis &R, State &S, Exit How, ChainId Cause);

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_CALL_H
