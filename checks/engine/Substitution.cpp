// Reads a summary in the terms of one of its calls.

#include "engine/Substitution.h"

using namespace llvm;

namespace cudactx::engine {

TermId Substitution::map(TermId Id) {
  if (Terms.isFixed(Id))
    return Id;
  if (auto It = Mapped.find(Id); It != Mapped.end())
    return It->second;

  Term T = Terms[Id];
  TermId Result = Id;
  if (T.Is == Term::Parameter) {
    auto Index = static_cast<size_t>(T.Number);
    Result = Index < C.Args.size() ? C.Args[Index] : UnknownTerm;
    if (!Result)
      Result = Terms.opaque(C.Chain, Index + 1);
  } else if (T.Is == Term::Initial) {
    Result = Before.Store.load(map(T.Left), Terms);
  } else if (T.Is == Term::EntryStack) {
    Result = Before.peek(T.Number, Terms);
  } else if (T.Is != Term::Local) {
    if (T.hasIdentity())
      T.Origin = R.Chains.nest(C.Chain, T.Origin);
    T.Left = map(T.Left);
    T.Right = map(T.Right);
    if (T.Is == Term::Resource || T.Is == Term::Bound)
      T.Left = Terms.context(T.Left);
    Result = Terms.get(T);
  }
  return Mapped[Id] = Result;
}

CallerEffect Substitution::map(CallerEffect Effect) {
  Effect.Subject = map(Effect.Subject);
  Effect.Call = mapChain(Effect.Call);
  Effect.Previous = map(Effect.Previous);
  return Effect;
}

bool Substitution::mayHold(ArrayRef<Fact> Conditions) {
  return all_of(Conditions, [&](const Fact &F) {
    return !Terms.isInput(F.Subject) ||
           Before.rangeOf(map(F.Subject), Terms).overlaps(F.Values);
  });
}

bool Substitution::mayBeCleared(const Fact &Condition) {
  for (TermId Part = map(Terms.addressTested(Condition.Subject));
       Terms[Part].isPart();) {
    Part = Terms[Part].Left;
    if (Before.Store.find(Terms.field(Part, CleanedMark)))
      return true;
  }
  return false;
}

bool Substitution::isUsersChoice(const State &Outcome) {
  const Scenario *Plan = R.E.scenario(R.Id);
  if (!Plan || Plan->Destructor == ir::NoFunction ||
      &R.E.summary(Plan->Destructor) != &Callee)
    return false;
  return any_of(Callee.Outcomes, [&](const State &Other) {
    return Other.Owned.CallerEffects.size() >
               Outcome.Owned.CallerEffects.size() &&
           mayHold(Other.Known.List) &&
           any_of(Outcome.Known.List, [&](const Fact &F) {
             return Terms.isInput(F.Subject) &&
                    !Other.rangeOf(F.Subject, Terms).overlaps(F.Values);
           });
  });
}

bool Substitution::endsUnknownCount(const State &Outcome) {
  auto IsUnknownCount = [&](const Fact &F) {
    TermId Counter = Terms.addressTested(F.Subject);
    if (!Counter)
      return false;
    TermId Count = Terms.unary(Term::Initial, Counter);
    TermId Fewer = Terms.binary(ir::Operator::Add, Count, Terms.constant(-1));
    return Terms.mentionsIdentity(map(Count)) &&
           any_of(Callee.Outcomes, [&](const State &Other) {
             return Other.Store.find(Counter) == Fewer &&
                    Other.Owned.CallerEffects.size() <
                        Outcome.Owned.CallerEffects.size() &&
                    mayHold(Other.Known.List);
           });
  };
  return any_of(Outcome.Owned.CallerEffects,
                [](const CallerEffect &Effect) { return Effect.ends(); }) &&
         any_of(Outcome.Known.List, IsUnknownCount);
}

bool Substitution::hangsOnUnsetFlag(const CallerEffect &Effect,
                                    const State &S) {
  auto IsUnset = [&](const Fact &F) {
    TermId Flag = Terms.addressTested(F.Subject);
    return Flag &&
           (Terms.mentionsIdentity(Flag) || R.E.scenario(R.Id)->isLoose());
  };
  return R.E.scenario(R.Id) && Effect.ends() && any_of(S.Known.List, IsUnset) &&
         any_of(Callee.Outcomes, [&](const State &Other) {
           return Other.Leaves == Exit::Return &&
                  !is_contained(Other.Owned.CallerEffects, Effect) &&
                  mayHold(Other.Known.List);
         });
}

} // namespace cudactx::engine
