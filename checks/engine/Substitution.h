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
      : R(R), Terms(R.Terms), C(C), Body(*R.E.Program[Callee]),
        Callee(R.E.summary(Callee)), Before(Before) {}

  /// The caller's term for one of the callee's.
  TermId map(TermId Id);
  CallerEffect map(CallerEffect Effect);
  ChainId mapChain(ChainId Inner) {
    return Inner ? R.Chains.nest(C.Chain, Inner) : NoChain;
  }

  bool mayHold(llvm::ArrayRef<Fact> Conditions);
  /// Whether unseen code that cleans up has had the object that the fact is of.
  bool mayBeCleared(const Fact &Condition);
  /// Whether the outcome is that of dropping the last of a count which nobody
  /// knows, so that there is no telling if it can happen.
  bool endsUnknownCount(const State &Outcome);
  /// Whether a scenario's destructor undoes less here than it can, because of
  /// something that the object's user decides.
  bool isUsersChoice(const State &Outcome);
  /// In a scenario, a flag that no constructor sets could be either way.
  bool hangsOnUnsetFlag(const CallerEffect &Effect, const State &S);

protected:
  FunctionAnalysis &R;
  TermTable &Terms;
  const Call &C;
  const ir::Function &Body;
  const Summary &Callee;
  const State &Before;

private:
  llvm::SmallDenseMap<TermId, TermId, 16> Mapped;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_SUBSTITUTION_H
