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
  /// Puts an unknown value at \p Address, which argument \p Index points to.
  void overwrite(FunctionAnalysis &R, State &S, size_t Index,
                 TermId Address) const {
    TermId Written = R.Terms.opaque(Chain, Index + 1);
    if (Op.Args[Index].As == ir::Argument::Scalar)
      R.store(S, Address, Written, Chain);
    else
      S.Store.fill(Address, Written, R.Terms);
  }
};

// Each adds the states that follow the call to Out; their Leaves tells whether
// it returned.

/// C.Chain has the semantics.
void callCuda(FunctionAnalysis &R, const Call &C, State &&S, States &Out);

void callSummary(FunctionAnalysis &R, const Call &C, ir::FunctionId Callee,
                 State &&S, States &Out);
/// Checks the callee's requirements against the empty stack of a new thread.
void spawnSummary(FunctionAnalysis &R, const Call &C, ir::FunctionId Callee,
                  State &S);
/// The state in which a thread begins that \p S starts.
State threadState(const State &S, const TermTable &Terms);
/// Whether the caller knows a function that the callee calls through an input.
bool suppliesCallback(FunctionAnalysis &R, const Call &C, ir::FunctionId Callee,
                      const State &S);

enum class OpaqueCallee : uint8_t { Direct, Indirect };
void callOpaque(FunctionAnalysis &R, const Call &C, OpaqueCallee Callee,
                State &&S, States &Out);
/// The callee is in sight, but \p Why keeps it from being analysed.
void callUnfollowed(FunctionAnalysis &R, const Call &C, const Uncertainty *Why,
                    State &&S, States &Out);

/// What the callee makes of a status, if it is given one, or an object that has
/// been made of one.
TermId verdictOf(const Call &C, const State &S, TermTable &Terms);

/// Starts an exception, or the end of the process, at \p Cause.
void leave(FunctionAnalysis &R, State &S, Exit How, ChainId Cause);

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_CALL_H
