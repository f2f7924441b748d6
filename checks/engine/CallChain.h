// Call chains: an operation, with the calls through which it is reached.

#ifndef CUDACTX_ENGINE_CALLCHAIN_H
#define CUDACTX_ENGINE_CALLCHAIN_H

#include "engine/InternSet.h"
#include "ir/Program.h"

namespace cudactx::engine {

using ChainId = uint32_t;
constexpr ChainId NoChain = 0;

/// A chain of calls from the outside in. A callee's chains are the tails of its
/// callers' chains, so a deep chain costs one link for each level.
struct CallChain {
  const ir::Op *Op = nullptr;
  ir::FunctionId In = ir::NoFunction;
  /// Tells the rounds of the enclosing loops apart.
  uint32_t Round = 0;
  /// What happened inside the callee of Op.
  ChainId Inner = NoChain;
  /// The innermost link.
  ChainId Leaf = NoChain;
  /// The outermost link that the user wrote as a CUDA call, which is not the
  /// innermost if it goes through a loader's trampoline.
  ChainId Written = NoChain;
  /// What the innermost link does, if it is a CUDA call.
  const api::Semantics *Api = nullptr;
};

class CallChainTable {
public:
  CallChainTable() : Chains(1) {}

  const CallChain &operator[](ChainId E) const { return Chains[E]; }

  /// The chains that lead to a CUDA call with an effect or to a discarded
  /// temporary, oldest first.
  llvm::ArrayRef<ChainId> withEffect() const { return WithEffect; }

  ChainId get(const ir::Op &Op, ir::FunctionId In, uint32_t Round,
              const api::Semantics *Api = nullptr);
  /// \p Inner, reached through the innermost call of \p Outer.
  ChainId nest(ChainId Outer, ChainId Inner);
  /// The chain with the Op, In, Round, Inner and Api of \p Link.
  ChainId intern(CallChain Link);

  /// The call in the source, whoever its callers are.
  const ir::Op *site(ChainId E) const { return Chains[Chains[E].Written].Op; }
  /// The innermost operation.
  const ir::Op &leaf(ChainId E) const { return *Chains[Chains[E].Leaf].Op; }
  bool does(ChainId E, api::Effect Effect) const {
    return Chains[E].Api && Chains[E].Api->Does == Effect;
  }

  /// PyCUDA raises in place of failing, frees what is no longer used, and
  /// aborts if a thread ends with a context on its stack.
  bool isOfPyCuda(ChainId E) const {
    return Chains[E].Api && Chains[E].Api->Library == api::PyCuda;
  }
  /// The call is the import of pycuda.autoinit or its like.
  bool isImport(ChainId E) const {
    return Chains[E].Api && Chains[E].Api->has(api::PopsAtExit);
  }

private:
  std::deque<CallChain> Chains;
  std::vector<ChainId> WithEffect;
  InternSet Index;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_CALLCHAIN_H
