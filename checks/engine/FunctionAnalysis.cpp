// The analysis of one function: what all of its paths share.

#include "engine/FunctionAnalysis.h"
#include "engine/Limits.h"

using namespace llvm;

namespace cudactx::engine {

FunctionAnalysis::FunctionAnalysis(Engine &E, ir::FunctionId F)
    : E(E), Terms(E.Terms), Chains(E.Chains), Id(F), Body(*E.Program[F]),
      Result(E.summary(F)), Paths(Terms, Chains, countOperations(Body)),
      StartsEmpty(E.Graph.startsWithEmptyStack(F)),
      IsMain(Body.Is == ir::Function::Role::Main),
      Budget(E.Graph.reachesCuda(F)
                 ? limits::BaseSteps +
                       limits::StepsPerOperation * countOperations(Body)
                 : limits::HelperSteps) {}

void FunctionAnalysis::see(Issue S, const State &On) {
  if (const Scenario *Plan = E.scenario(Id);
      Plan && Plan->isLoose() && S.Is != Issue::UseAfterEnd &&
      S.Is != Issue::End && S.Is != Issue::WrongDevice)
    return;
  ChainId Failure = On.Trace.Failure ? On.Trace.Failure : S.Trace.Failure;
  // Once cleaning up has failed, no way on is the right one.
  if (const api::Semantics *Failed = Chains[Failure].Api;
      Failed && isCleanup(Failed->Does) && S.Is >= Issue::MissingPop)
    return;
  S.In = Id;
  S.Trace = On.Trace;
  S.Trace.Failure = Failure;
  E.Seen.add(std::move(S));
}

Pairing &FunctionAnalysis::pairing(ObligationKind Kind, ChainId Acquired) {
  unsigned Next = Pairings.size();
  return Pairings.try_emplace(key(Kind, Acquired), Pairing{Next}).first->second;
}

void FunctionAnalysis::noteUndoing(State &S, ObligationKind Kind,
                                   const Obligation &Undone, ChainId By) {
  Pairing &Pair = pairing(Kind, Undone.Call);
  if (!Pair.UndoneBy)
    Pair.UndoneBy = By;
  if (S.Undone.size() <= Pair.Index)
    S.Undone.resize(Pair.Index + 1);
  S.Undone.set(Pair.Index);
  Undoers.try_emplace(key(Kind, By), Undone.Call);

  auto First = Loops.find(Chains[Undone.Call].Op);
  auto Second = Loops.find(Chains[By].Op);
  Pair.AcrossLoops |= First != Loops.end() && Second != Loops.end() &&
                      First->second != Second->second &&
                      E.flow(Id).loopEnd(First->second) < Second->second;

  for (ChainId Chain : {Undone.Call, By})
    for (ChainId Link = Chains[Chain].Inner; Link; Link = Chains[Link].Inner)
      E.Seen.PairedByCaller.insert(Chains[Link].Op);
}

void FunctionAnalysis::noteReturn(const ir::Location &Return, const State &S) {
  unsigned Visit = ++ReturnVisits[&Return];
  auto Note = [&](ObligationKind Kind, const Obligation &Owed) {
    auto &[Last, Count] = pairing(Kind, Owed.Call).OwedAt[&Return];
    // Owing it twice makes the counts disagree for good.
    Count += std::exchange(Last, Visit) == Visit ? 1 << 16 : 1;
  };
  for (const StackEntry &Entry : S.Owned.Stack)
    Note(ObligationKind::Stack, Entry);
  for (const OwnedRef &H : S.Owned.Held)
    Note(ObligationKind::OwnedRef, H);
}

std::vector<ir::Location>
FunctionAnalysis::returnsOwing(const Pairing &Pair) const {
  std::vector<ir::Location> Returns;
  for (const auto &[Return, Visits] : Pair.OwedAt) {
    if (Visits.second != ReturnVisits.lookup(Return))
      return {};
    Returns.push_back(*Return);
  }
  return Returns;
}

ChainId FunctionAnalysis::undoneBy(ObligationKind Kind, ChainId Undoer) const {
  return Undoers.lookup(key(Kind, Undoer));
}

void FunctionAnalysis::noteOrigin(TermId Address, TermId Value) {
  const Term &T = Terms[Value];
  ir::Symbol Holder = Terms.holder(Address);
  if (!Holder || T.Is < Term::Parameter || T.Is == Term::Binary ||
      T.Is == Term::Status || T.Is == Term::Resource || E.scenario(Id) ||
      (Terms[Address].Is == Term::Field &&
       Terms[Address].Number == ir::builtin::Size))
    return;
  Origins &Known = E.Seen.Holders[Holder];
  if (T.isContext() || T.isHandle())
    addUnique(Known.Handles, Value);
  else if (ir::Symbol Source = Terms.holderOfValue(Value))
    addUnique(Known.CopiedFrom, Source);
  else if (Terms.isInput(Value) && T.Is != Term::Applied)
    addUnique(Known.GivenTo, Id);
  // A value from a merge has no origin, and its parts were noted before.
  else if (T.Is != Term::Opaque || T.Number >= 0)
    Known.Unknown = true;
}

/// Whether a scenario's destructor has to search for what is at the address.
bool FunctionAnalysis::isInTable(TermId Address) const {
  const Scenario *Plan = E.scenario(Id);
  if (!Plan || Plan->Destructor == ir::NoFunction ||
      !E.summary(Plan->Destructor).endsContext())
    return false;
  for (; Terms[Address].isPart(); Address = Terms[Address].Left)
    if (Terms[Address].Is == Term::Element &&
        Terms[Terms[Address].Right].Is != Term::Constant)
      return true;
  return false;
}

void FunctionAnalysis::store(State &S, TermId Address, TermId Value,
                             ChainId By) {
  if (!Address)
    return escape(S, Value);
  // A wrapper has passed on null for an output that is not wanted.
  if (Address == NullTerm)
    return;
  if (!Value)
    Value = Terms.opaque(By, Address);
  // A store into an allocation shows that it has not failed.
  if (TermId Object = Terms.root(Address); Terms[Object].Is == Term::Heap)
    S.assume(Object, Range::nonZero(), Terms);
  noteComputed(S, Value);
  if (!S.Owned.Held.empty()) {
    TermId Old = S.Store.find(Address);
    if (OwnedRef *Replaced = S.findRef(Old); Replaced && Old != Value) {
      Replaced->Overwritten = By;
      // References to one context are alike: the second is the one too many.
      OwnedRef *Again = S.findRef(Value);
      if (Again && Terms[Value].Is == Term::Retained &&
          Terms.context(Value) == Terms.context(Old) &&
          count_if(S.Store.Cells, [&](Cell C) { return C.Value == Old; }) == 1)
        Again->Repeated = !Replaced->Escaped;
    }
  }
  noteOrigin(Address, Value);
  if (OwnedRef *Stored = S.findRef(Value); Stored && isInTable(Address))
    Stored->Doubtful = true;

  // Most fields of a large program have no bearing on any of this.
  const Term &Place = Terms[Address];
  Term::Kind Stored = Terms[Value].Is;
  bool MayBeHandle = Stored != Term::Constant && Stored != Term::Binary &&
                     Stored != Term::Opaque && Stored != Term::Result &&
                     Stored != Term::Status && Stored != Term::Resource;
  if (Place.Is == Term::Field &&
      static_cast<ir::Symbol>(Place.Number) >= ir::FirstHashedSymbol &&
      !MayBeHandle && !E.Graph.isRead(Place.Number) && !S.Store.find(Address))
    return;
  S.Store.store(Address, Value);

  TermId Object = Terms.root(Address);
  Term::Kind Owner = Terms[Object].Is;
  bool IsShared = Owner == Term::Heap
                      ? S.Store.find(Terms.field(Object, SharedMark))
                      : Owner != Term::Local && Terms.mentionsIdentity(Object);
  if (MayBeHandle && IsShared)
    escape(S, Value);
}

void FunctionAnalysis::noteComputed(State &S, TermId Value) {
  const Term &T = Terms[Value];
  if (T.Is != Term::Binary || S.Owned.Held.empty())
    return;
  for (TermId Operand : {T.Left, T.Right}) {
    noteComputed(S, Operand);
    for (OwnedRef &H : S.Owned.Held)
      if (Terms.context(H.Handle) != Terms.context(Operand))
        continue;
      else if (!T.isComparison())
        escape(S, H.Handle);
      else if (Terms[T.Right].Is != Term::Constant)
        H.Worked = true;
  }
}

void FunctionAnalysis::exportEscape(TermId Input) {
  if (is_contained(Result.Escapes, Input))
    return;
  if (Result.Escapes.size() < limits::Escapes)
    return Result.Escapes.push_back(Input);
  for (size_t I = 0; I < Body.Parameters.size(); ++I)
    addUnique(Result.Escapes, Terms.numbered(Term::Parameter, I));
}

void FunctionAnalysis::escape(State &S, TermId Value, bool ToVisibleCode) {
  SmallVector<TermId, 8> Reached{Value};
  for (size_t I = 0; I < Reached.size(); ++I) {
    TermId Next = Reached[I];
    const Term &T = Terms[Next];
    if (T.Is <= Term::Function || T.Is == Term::Binary)
      continue;
    if (Terms.isInput(Next))
      exportEscape(Next);
    for (OwnedRef &H : S.Owned.Held) {
      if (H.Handle != Next && H.Handle != Terms.context(Next) &&
          H.Companion != Next)
        continue;
      H.Escaped = true;
      Issue Gone{Issue::Escape, H.Call};
      Gone.Flags = I == 0 || ToVisibleCode ? Issue::Lent : 0;
      see(Gone, S);
    }
    TermId Object = Terms.root(Next);
    for (Cell &C : S.Store.Cells) {
      if (Terms.root(C.Address) != Object || !Terms.isWithin(C.Address, Next))
        continue;
      const Term &Place = Terms[C.Address];
      // Unseen code may keep a copy of a shared pointer.
      if (Place.Is == Term::Field && Place.Number == ir::builtin::UseCount)
        C.Value = Terms.constant(INT32_MAX);
      addUnique(Reached, C.Value);
    }
    if (T.Is == Term::Heap)
      S.Store.store(Terms.field(Next, SharedMark), Terms.constant(1));
  }
}

} // namespace cudactx::engine
