// Records what each exit of a function gets wrong, and makes a summary of the
// rest.

#include "engine/Balance.h"
#include "engine/Comparison.h"

using namespace llvm;

namespace cudactx::engine {

namespace {
class Balance : public Comparison {
public:
  using Comparison::Comparison;
  void judge();

private:
  Issue leak(Issue::Kind Is, const ExitState &End, ObligationKind Kind,
             const Obligation &Owed);
  void judgeRefs(const ExitState &End, State &Repaired);
  void leaveRef(const ExitState &End, OwnedRef &H, bool Kept);
  bool judgeEntry(const ExitState &End, StackEntry &Entry);
  bool judgeEffect(const ExitState &End, CallerEffect &Effect);
  void publish(States Repaired);
};
} // namespace

Issue Balance::leak(Issue::Kind Is, const ExitState &End, ObligationKind Kind,
                    const Obligation &Owed) {
  const Pairing &Pair = R.pairing(Kind, Owed.Call);
  Issue Seen{Is, Owed.Blame ? Owed.Blame : Owed.Call, Pair.UndoneBy, NoChain,
             Owed.Handle};
  if (Owed.Worked)
    Seen.Flags |= Issue::Worked;
  if (End.S.Past.EndsInUnknownCall)
    Seen.Flags |= Issue::Excused;
  // A return is the place for the cure only if no exit is right to leave it.
  bool AllLeak = all_of(Exits, [&](const ExitState &Other) {
    auto IsSame = [&](const Obligation &Theirs) {
      return R.Chains[Theirs.Call].Op == R.Chains[Owed.Call].Op;
    };
    bool Owes = Kind == ObligationKind::Stack
                    ? any_of(Other.S.Owned.Stack, IsSame)
                    : any_of(Other.S.Owned.Held, IsSame);
    const ir::Op *Thrown = R.Chains[Other.S.Trace.Thrown].Op;
    bool LeavesAtOnce = !Other.throws() || (Thrown->Is == ir::Op::Throw &&
                                            Thrown->Unwind == ir::NoBlock);
    return !Owes || (LeavesAtOnce && isUndoneElsewhere(Other, Kind, Owed));
  });
  if (AllLeak && !Owed.Blame && !IsScenario && !R.Paths.droppedPaths())
    Seen.Exits = R.returnsOwing(Pair);
  return Seen;
}

/// Passes a holding on to the callers, noting what the rules need to know.
void Balance::leaveRef(const ExitState &End, OwnedRef &H, bool Kept) {
  TermId Result = End.S.Store.find(R.Result.ResultCell);
  bool IsOrphaned = H.Companion && is_contained(End.S.Freed, H.Companion);
  if (Terms[H.Handle].Is == Term::Retained && !H.Companion &&
      Terms[Result].Is == Term::Resource && !isLeftCurrent(End.S, H))
    H.Companion = Result;
  H.Once |= runsOnce(End.S);

  Issue Left = leak(Issue::LeftHeld, End, ObligationKind::OwnedRef, H);
  auto Flag = [&](bool Holds, Issue::Flag F) { Left.Flags |= Holds ? F : 0; };
  Flag(Kept, Issue::Kept);
  Flag(isLeftCurrent(End.S, H), Issue::WasCurrent);
  Flag(End.KeepsResources, Issue::ResourcesKept);
  Flag(H.Repeated, Issue::Repeated);
  Flag(H.Once, Issue::Once);
  Flag(IsOrphaned, Issue::Orphaned);
  Left.Second = H.Companion;
  if (!H.Escaped && !End.throws() && (!H.Suspect || H.Repeated || IsOrphaned))
    R.see(Left, End.S);

  if (!Kept && !H.Escaped && H.Worked && !H.Suspect)
    H.Suspect = H.Call;
  if (!H.Blame && ((End.Fails && someExitSucceeds()) || H.Companion))
    H.Blame = H.Call;
}

void Balance::judgeRefs(const ExitState &End, State &Repaired) {
  Repaired.Owned.Held.clear();
  for (auto [Held, Kept] : zip(End.S.Owned.Held, End.Kept)) {
    OwnedRef H = Held;
    Term::Kind Is = Terms[H.Handle].Is;
    if (R.pairing(ObligationKind::OwnedRef, H.Call).AcrossLoops)
      continue;
    if (H.Doubtful || (Is != Term::Created && Is != Term::Retained)) {
      Repaired.Owned.Held.push_back(H);
    } else if (!isLost(End, H, Kept)) {
      leaveRef(End, H, Kept);
      Repaired.Owned.Held.push_back(H);
    } else {
      Issue Lost = leak(Issue::LostRef, End, ObligationKind::OwnedRef, H);
      Lost.Other = H.Overwritten;
      Lost.Flags |= H.Repeated ? Issue::Repeated : 0;
      R.see(Lost, End.S);
      // The leak of a context covers the pop that its create needed.
      erase_if(Repaired.Owned.Stack,
               [&](const StackEntry &Entry) { return Entry.Call == H.Call; });
    }
  }
}

/// Returns whether the entry is at fault, and so is to leave the summary.
bool Balance::judgeEntry(const ExitState &End, StackEntry &Entry) {
  if (R.pairing(ObligationKind::Stack, Entry.Call).AcrossLoops)
    return true;
  if (Entry.Doubtful || R.StartsEmpty || R.E.Graph.isThreadEntry(R.Id))
    return false;
  bool IsCreate = R.Chains.does(Entry.Call, api::Effect::Create);
  // Our pop undid a push that a callee had left, and missed ours.
  if (Entry.CoveredBySuspect && !End.throws() &&
      !R.Chains.does(Entry.CoveredBy, api::Effect::Create)) {
    R.see({Issue::MissingPop, Entry.CoveredBySuspect}, End.S);
    return true;
  }
  uint16_t Acquired = 0;
  for (auto [H, Kept] : zip(End.S.Owned.Held, End.Kept))
    if (Terms.context(H.Handle) == Terms.context(Entry.Handle))
      Acquired |= Issue::AfterOwn | (Kept || H.Escaped ? Issue::Kept : 0);
  bool IsMissing = isUndoneElsewhere(End, ObligationKind::Stack, Entry) ||
                   (End.throws() && R.Body.isConstructor() && !IsCreate);
  // Whether a new context is left current may be the caller's choice.
  if (IsMissing && IsCreate && !End.Fails && !End.S.Trace.Jump)
    IsMissing = none_of(Exits, [&](const ExitState &Other) {
      return &Other != &End && Other.S.Trace.Return == End.S.Trace.Return;
    });
  if (IsMissing) {
    Issue Missing = leak(Issue::MissingPop, End, ObligationKind::Stack, Entry);
    Missing.Other = Entry.CoveredBy;
    Missing.Flags |= Acquired & Issue::Kept;
    R.see(Missing, End.S);
    return true;
  }

  Issue Left = leak(Issue::LeftPushed, End, ObligationKind::Stack, Entry);
  Left.Flags |= Acquired;
  if (End.S.findInvalidation(Entry.Handle))
    Left.Flags |= Issue::Orphaned;
  if (!Entry.Suspect && !End.throws())
    R.see(Left, End.S);
  if (!Entry.Suspect && Entry.Worked && !R.Body.isConstructor())
    Entry.Suspect = Entry.Call;
  if (!Entry.Blame && End.Fails && someExitSucceeds())
    Entry.Blame = Entry.Call;
  return false;
}

/// Returns whether the effect is at fault, and so is to leave the summary.
bool Balance::judgeEffect(const ExitState &End, CallerEffect &Effect) {
  bool IsPop = Effect.Is == CallerEffect::Pop;
  if ((!IsPop && Effect.Is != CallerEffect::Release) || Effect.Excused ||
      Effect.MayTakeSet)
    return false;
  ObligationKind Kind =
      IsPop ? ObligationKind::Stack : ObligationKind::OwnedRef;
  ChainId Meant = R.undoneBy(Kind, Effect.Call);
  if (Meant && R.pairing(Kind, Meant).AcrossLoops)
    return true;
  // A loop that only pops is there to empty the stack.
  if (IsPop && !Meant && R.isInLoop(Effect.Call)) {
    Effect.Excused = true;
    return false;
  }
  // It backs out of an acquisition that has not happened.
  if (!Meant && Effect.Failed &&
      (R.pairing(Kind, Effect.Failed).UndoneBy || R.Body.isConstructor() ||
       R.Chains.does(Effect.Failed, api::Effect::Push)))
    Meant = Effect.Failed;

  Issue Seen{IsPop ? Issue::OuterPop : Issue::OuterRelease, Effect.Call, Meant,
             Effect.ConsumingCall, Effect.Subject};
  Effect.Disputed = isDisputed(End, Effect);
  auto Flag = [&](bool Holds, Issue::Flag F) { Seen.Flags |= Holds ? F : 0; };
  Flag(Effect.AfterOwn, Issue::AfterOwn);
  Flag(Effect.AfterWork, Issue::Worked);
  Flag(Effect.AfterUnknownCall, Issue::Excused);
  Flag(Effect.Disputed, Issue::Disputed);
  Flag(End.S.Past.RuntimeHoldsPrimary, Issue::RuntimeHolds);
  bool HasNoCaller = (IsPop ? R.StartsEmpty : R.IsMain) &&
                     (Effect.AfterOwn || !Effect.AfterUnknownCall);
  if (Meant || HasNoCaller)
    Seen.Is = IsPop ? Issue::UnmatchedPop : Issue::UnmatchedRelease;
  R.see(Seen, End.S);
  return Meant;
}

void Balance::publish(States Repaired) {
  States &Outcomes = R.Result.Outcomes;
  for (State &S : Repaired) {
    S.Undone.clear();
    S.Trace.Return = nullptr;
    S.FailedStatus = UnknownTerm;
    R.E.Tracer.collect(
        S, [&](TermId Local) { return Local == R.Result.ResultCell; },
        /*KeepHandles=*/false);
    Outcomes.push_back(std::move(S));
  }
  R.Paths.reduce(Outcomes);
  // If it does the same whichever way it goes, no caller need ask which.
  if (Outcomes.size() > 1 && all_of(Outcomes, [&](const State &S) {
        return S.Leaves == Exit::Return && S.Owned == Outcomes.front().Owned &&
               S.Store.Cells == Outcomes.front().Store.Cells;
      }))
    for (; Outcomes.size() > 1; Outcomes.pop_back())
      R.Paths.merge(Outcomes.front(), std::move(Outcomes.back()));
  for (State &S : Outcomes)
    R.Paths.trim(S);
  std::move(Fatal.begin(), Fatal.end(), std::back_inserter(Outcomes));
}

void Balance::judge() {
  States All;
  for (const ExitState &End : Exits) {
    Reaction Reacts = R.Body.isConstructor() && !End.throws()
                          ? reactionTo(End)
                          : Reaction::Records;
    if (Reacts == Reaction::None)
      continue;
    State &Repaired = All.emplace_back(End.S);
    if (Reacts == Reaction::GivesUp && End.Fails)
      Repaired.Unchecked.clear();
    Repaired.LooksFailed = End.Fails;
    judgeRefs(End, Repaired);
    erase_if(Repaired.Owned.Stack,
             [&](StackEntry &Entry) { return judgeEntry(End, Entry); });
    erase_if(Repaired.Owned.CallerEffects,
             [&](CallerEffect &Effect) { return judgeEffect(End, Effect); });
  }
  publish(std::move(All));
}

void balanceExits(FunctionAnalysis &R, States Paths) {
  Balance(R, std::move(Paths)).judge();
}

} // namespace cudactx::engine
