// Reads a summary in the terms of one of its calls: what the callee's values
// are to the caller, and how far the caller can tell if a condition holds.

#ifndef CUDACTX_ENGINE_SUBSTITUTION_H
#define CUDACTX_ENGINE_SUBSTITUTION_H

#include "engine/Call.h"

namespace cudactx::engine {

class Substitution {
public:
  Substitution(FunctionAnalysis &R, const Call &C, ir::FunctionId Callee,
               const State &Before)
      : R(R), Terms(R.Terms), C(C), CalleeId(Callee),
        Body(*R.E.Program[Callee]), Callee(R.E.summary(Callee)),
        Before(Before) {}

  /// The caller's term for one of the callee's.
  TermId map(TermId Id);
  CallerEffect map(CallerEffect Effect);
  ChainId mapChain(ChainId Inner) {
    return Inner ? R.Chains.nest(C.Chain, Inner) : NoChain;
  }

  bool mayHold(llvm::ArrayRef<Fact> Conditions);
  /// The same for the conditions of one of the callee's outcomes.
  bool mayHappen(const State &Outcome);
  /// Whether an opaque clean-up function has had the object that the fact is
  /// of.
  bool mayBeCleared(const Fact &Condition);

  /// What is unknown of the choice between an outcome and one that undoes more
  /// or less than it does.
  struct Choice {
    const Uncertainty *OfObligations = nullptr;
    const Uncertainty *OfEffects = nullptr;
  };
  Choice findUnknownChoice(const State &Outcome);

protected:
  FunctionAnalysis &R;
  TermTable &Terms;
  const Call &C;
  const ir::FunctionId CalleeId;
  const ir::Function &Body;
  const Summary &Callee;
  const State &Before;

private:
  void noteUnknownDevice(const Term &Resource, ChainId Origin);
  std::optional<Heuristic> findUnknownState(TermId Address, const State &A,
                                            const State &B);

  llvm::SmallDenseMap<TermId, TermId, 16> Mapped;
  llvm::SmallVector<std::optional<bool>> Possible;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_SUBSTITUTION_H
