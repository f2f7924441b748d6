// Compares the exits of a function with one another.

#include "engine/Comparison.h"

using namespace llvm;

namespace cudactx::engine {

using ResultKind = ir::Function::ResultKind;

Comparison::Comparison(FunctionAnalysis &R, States Paths)
    : R(R), Terms(R.Terms), IsScenario(R.E.scenario(R.Id)) {
  for (State &S : Paths) {
    if (S.Leaves == Exit::EndProcess) {
      Fatal.push_back(std::move(S));
      continue;
    }
    if (IsScenario && S.Leaves == Exit::Throw)
      continue;
    ExitState &End = Exits.emplace_back(ExitState{std::move(S)});
    End.Result = End.S.rangeOf(End.S.Store.find(R.Result.ResultCell), Terms);
    End.Fails = looksFailed(End);
    findKept(End);
  }
}

bool Comparison::looksFailed(const ExitState &End) const {
  if (End.throws() || End.S.Trace.Failure)
    return true;
  switch (R.Body.Result) {
  case ResultKind::Bool:
  case ResultKind::Pointer:
    return End.Result.isZero();
  case ResultKind::Enumeration:
    return End.Result.NonZero;
  case ResultKind::Integer:
    return End.Result.High < 0;
  default:
    return false;
  }
}

bool Comparison::someExitSucceeds() const {
  return any_of(Exits, [](const ExitState &End) { return !End.Fails; });
}

void Comparison::findKept(ExitState &End) {
  if (End.S.Owned.Held.empty())
    return;
  // What was being built when an exception came is never destroyed.
  TermId Unfinished = UnknownTerm;
  if (End.throws() && R.Body.isConstructor())
    Unfinished = Terms.numbered(Term::Parameter, 0);
  else if (End.throws() && R.Body.Result == ResultKind::Object)
    Unfinished = Terms.numbered(Term::Parameter, R.Body.Parameters.size() - 1);

  Reachability &Tracer = R.E.Tracer;
  Tracer.trace(End.S.Store,
               [&](TermId Object) { return Terms[Object].Is == Term::Global; });
  for (const OwnedRef &H : End.S.Owned.Held)
    if (Tracer.reaches(H.Handle))
      R.E.Seen.KeptInGlobal.insert(R.Chains.site(H.Call));

  Tracer.trace(End.S.Store, [&](TermId Object) {
    Term::Kind Is = Terms[Object].Is;
    return Object != Unfinished && (R.IsMain || Object == R.Result.ResultCell ||
                                    (Is != Term::Local && Is != Term::Heap));
  });
  for (Cell C : End.S.Store.Cells)
    End.KeepsResources |= Terms[C.Value].Is == Term::Resource &&
                          Tracer.reaches(C.Value) &&
                          !is_contained(End.S.Freed, C.Value);
  for (const OwnedRef &H : End.S.Owned.Held)
    End.Kept.push_back(any_of(End.S.Store.Cells, [&](Cell C) {
      // References are alike, so a release may have been booked on this one.
      bool IsSpare = Terms[C.Value].isHandle() && !End.S.findRef(C.Value);
      bool IsHandle =
          C.Value == H.Handle || C.Value == H.Companion ||
          (IsSpare && Terms.context(C.Value) == Terms.context(H.Handle));
      return IsHandle && Tracer.reaches(C.Value) &&
             Terms.root(C.Address) != Unfinished;
    }));
}

bool Comparison::runsOnce(const State &S) const {
  return any_of(S.Known.List, [&](const Fact &F) {
    if (Terms[F.Subject].Is == Term::EntryStack)
      return F.Values.isZero() && S.current(Terms) != F.Subject;
    if (Terms[F.Subject].Is != Term::Initial)
      return false;
    TermId Now = S.Store.find(Terms[F.Subject].Left);
    return Now && !S.rangeOf(Now, Terms).overlaps(F.Values);
  });
}

bool Comparison::backsOut(const ExitState &Undoing,
                          const ExitState &Leaving) const {
  if (Leaving.Fails)
    return false;
  if (Undoing.Fails)
    return true;
  // A bare integer may be a truth value or an error code; an early exit that
  // differs from the last one is the failure.
  return R.Body.Result == ResultKind::Integer &&
         !Undoing.Result.overlaps(Leaving.Result) && !Leaving.S.Trace.Jump &&
         (Undoing.S.Trace.Jump || Undoing.S.Trace.Return->Loc.Offset <
                                      Leaving.S.Trace.Return->Loc.Offset);
}

bool Comparison::isUndoneElsewhere(const ExitState &End, ObligationKind Kind,
                                   const Obligation &Owed) {
  unsigned Index = R.pairing(Kind, Owed.Call).Index;
  return any_of(Exits, [&](const ExitState &Other) {
    return Other.S.hasUndone(Index) && !backsOut(Other, End);
  });
}

bool Comparison::isKeptElsewhere(const OwnedRef &H) const {
  return any_of(Exits, [&](const ExitState &Other) {
    return any_of(zip(Other.S.Owned.Held, Other.Kept), [&](auto Pair) {
      const auto &[Theirs, Kept] = Pair;
      return R.Chains[Theirs.Call].Op == R.Chains[H.Call].Op &&
             (Kept || Theirs.Escaped);
    });
  });
}

bool Comparison::isLeftCurrent(const State &S, const OwnedRef &H) const {
  TermId Context = Terms.context(H.Handle);
  return S.Owned.Base == Context ||
         any_of(S.Owned.Stack, [&](const StackEntry &Entry) {
           return Terms.context(Entry.Handle) == Context;
         });
}

bool Comparison::isLost(const ExitState &End, const OwnedRef &H, bool Kept) {
  bool IsCreated = Terms[H.Handle].Is == Term::Created;
  const Pairing &Pair = R.pairing(ObligationKind::OwnedRef, H.Call);
  bool IsUndoneOnSuccess = any_of(Exits, [&](const ExitState &Other) {
    return !Other.Fails && Other.S.hasUndone(Pair.Index);
  });
  if (H.Escaped && !(Pair.UndoneAfterEscape && IsUndoneOnSuccess))
    return false;
  if (IsCreated ? H.Overwritten && !Kept : H.Repeated && !R.IsMain)
    return !isLeftCurrent(End.S, H) || End.S.Owned.Held.size() > 1 ||
           IsScenario;
  if (R.IsMain || R.Body.Is == ir::Function::Role::StaticInitializer ||
      (H.Once && H.Call != R.Chains[H.Call].Written &&
       R.E.Seen.KeptInGlobal.contains(R.Chains.site(H.Call))))
    return false;
  if (Kept)
    // The handle's place is no excuse for a reference taken for one call.
    return !IsCreated && End.Fails && !IsScenario && IsUndoneOnSuccess;
  if (End.throws() && R.Body.isConstructor())
    return true;
  return isUndoneElsewhere(End, ObligationKind::OwnedRef, H) ||
         (!H.Escaped && isKeptElsewhere(H));
}

bool Comparison::isDisputed(const ExitState &End,
                            const CallerEffect &Effect) const {
  auto Count = [&](const ExitState &Of) {
    return count_if(Of.S.Owned.CallerEffects, [&](const CallerEffect &Theirs) {
      return Theirs.Is == Effect.Is;
    });
  };
  return any_of(Exits, [&](const ExitState &Other) {
    return !Other.throws() && Other.Fails != End.Fails &&
           Count(Other) < Count(End) &&
           all_of(
               End.S.Known.List,
               [&](const Fact &F) {
                 return !Terms.isInput(F.Subject) ||
                        Other.S.rangeOf(F.Subject, Terms).overlaps(F.Values);
               });
  });
}

Comparison::Reaction Comparison::reactionTo(const ExitState &End) const {
  auto Fields = [&](const State &S) {
    return to_vector(make_filter_range(S.Store.Cells, [&](Cell C) {
      return Terms.root(C.Address) == Terms.numbered(Term::Parameter, 0) &&
             !Terms[C.Value].isHandle() && !Terms[C.Value].isContext();
    }));
  };
  auto KeepsStatus = [&](const State &S) {
    return any_of(Fields(S),
                  [&](Cell C) { return Terms.mentionsIdentity(C.Value); });
  };
  Reaction Least = Reaction::GivesUp;
  for (UncheckedResult A : End.S.Unchecked)
    for (const ExitState &Twin : Exits)
      if (A.Failed && Twin.S.Trace.Return == End.S.Trace.Return &&
          is_contained(Twin.S.Unchecked, UncheckedResult{A.Call, false}))
        Least = std::min(Least,
                         Fields(Twin.S) == Fields(End.S) && !KeepsStatus(End.S)
                             ? Reaction::None
                             : Reaction::Records);
  return Least;
}

} // namespace cudactx::engine
