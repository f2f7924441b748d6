// Reads a summary in the terms of one of its calls.

#include "engine/Substitution.h"

using namespace llvm;

namespace cudactx::engine {

void Substitution::noteUnknownDevice(const Term &Resource, ChainId Origin) {
  const Uncertainty *Why = R.whyOnUnknownDevice(Resource.Origin);
  if (Terms[Resource.Left].Is == Term::Bound)
    doubt(Why, Before.mayHaveSelected());
  if (Why)
    R.Found.MadeOnUnknownDevice[Origin] = Why;
}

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
    Result = R.load(Before, map(T.Left));
  } else if (T.Is == Term::EntryStack) {
    Result = Before.peek(T.Number, Terms);
  } else if (T.Is == Term::EntryDevice) {
    Result = Before.queryDevice(C.Chain, Terms);
  } else if (T.Is != Term::Local) {
    if (T.hasIdentity())
      T.Origin = R.Chains.nest(C.Chain, T.Origin);
    if (T.Is == Term::Resource)
      noteUnknownDevice(Terms[Id], T.Origin);
    T.Left = map(T.Left);
    T.Right = map(T.Right);
    if (T.Is == Term::Bound)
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

static bool rulesOut(const State &S, const Fact &F, TermTable &Terms) {
  Range Known = S.rangeOf(F.Subject, Terms);
  if (!Known.overlaps(F.Values))
    return true;
  // A range has no holes, so "x != 1" is a fact about the comparison.
  return F.Values.Low == F.Values.High && Known.Low != Known.High &&
         S.rangeOf(Terms.equal(F.Subject, Terms.constant(F.Values.Low)), Terms)
             .isZero();
}

bool Substitution::mayHold(ArrayRef<Fact> Conditions) {
  return all_of(Conditions, [&](const Fact &F) {
    return !Terms.isInput(F.Subject) ||
           !rulesOut(Before, {map(F.Subject), F.Values}, Terms);
  });
}

bool Substitution::mayHappen(const State &Outcome) {
  Possible.resize(Callee.Outcomes.size());
  std::optional<bool> &Is = Possible[&Outcome - Callee.Outcomes.data()];
  if (!Is)
    Is = mayHold(Outcome.Known.List);
  return *Is;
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

/// Whether the cell that two outcomes differ in holds a count or a flag whose
/// value nothing in sight decides.
std::optional<Heuristic>
Substitution::findUnknownState(TermId Address, const State &A, const State &B) {
  if (!Address)
    return std::nullopt;
  if (Terms.isDecrementOf(A.Store.find(Address), Address) ||
      Terms.isDecrementOf(B.Store.find(Address), Address))
    return Heuristic::UnknownCount;
  const Scenario *Plan = R.E.scenario(R.Id);
  TermId Ours = map(Terms.unary(Term::Initial, Address));
  if (Terms[Ours].Is == Term::Initial &&
      (Terms.mentionsIdentity(Ours) || (Plan && Plan->isLoose())))
    return Heuristic::UnknownFlag;
  return std::nullopt;
}

Substitution::Choice Substitution::findUnknownChoice(const State &Outcome) {
  const Scenario *Plan = R.E.scenario(R.Id);
  size_t Undoes = Outcome.Owned.CallerEffects.size();
  Choice Unknown;
  for (const State &Other : Callee.Outcomes) {
    size_t OtherUndoes = Other.Owned.CallerEffects.size();
    if (OtherUndoes == Undoes || Other.Leaves == Exit::EndProcess ||
        !mayHappen(Other))
      continue;
    for (const Fact &F : Outcome.Known.List) {
      if (!Terms.isInput(F.Subject) || !rulesOut(Other, F, Terms))
        continue;
      std::optional<Heuristic> Why =
          findUnknownState(Terms.addressTested(F.Subject), Outcome, Other);
      // The object's user decides what a scenario leaves open.
      if (OtherUndoes > Undoes &&
          (Why || (Plan && Plan->Destructor == CalleeId)))
        doubt(Unknown.OfObligations,
              R.uncertainty(Why.value_or(Heuristic::UnknownFlag),
                            Aspect::Subject));
      else if (Why)
        doubt(Unknown.OfEffects, R.uncertainty(*Why, Aspect::Subject));
    }
  }
  return Unknown;
}

} // namespace cudactx::engine
