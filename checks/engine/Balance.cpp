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
  Sighting leak(Sighting::Kind Is, const Ending &End, DutyKind Kind,
                const Duty &Owed);
  void judgeHoldings(const Ending &End, State &Mended);
  void leaveHolding(const Ending &End, Holding &H, bool Kept);
  bool judgeEntry(const Ending &End, StackEntry &Entry);
  bool judgeOuter(const Ending &End, OuterEffect &Effect);
  void publish(States Mended);
};
} // namespace

Sighting Balance::leak(Sighting::Kind Is, const Ending &End, DutyKind Kind,
                       const Duty &Owed) {
  const Pairing &Pair = R.pairing(Kind, Owed.Call);
  Sighting Seen{Is, Owed.Blame ? Owed.Blame : Owed.Call, Pair.UndoneBy, NoEvent,
                Owed.Handle};
  if (Owed.Worked)
    Seen.Flags |= Sighting::Worked;
  if (End.S.Past.EndsInUnknownCall)
    Seen.Flags |= Sighting::Excused;
  // A return is the place for the cure only if no exit is right to leave it.
  bool AllLeak = all_of(Endings, [&](const Ending &Other) {
    auto IsSame = [&](const Duty &Theirs) {
      return R.Events[Theirs.Call].Op == R.Events[Owed.Call].Op;
    };
    bool Owes = Kind == DutyKind::Stack ? any_of(Other.S.Owned.Stack, IsSame)
                                        : any_of(Other.S.Owned.Held, IsSame);
    const ir::Op *Thrown = R.Events[Other.S.Route.Thrown].Op;
    bool LeavesAtOnce = !Other.throws() || (Thrown->Is == ir::Op::Throw &&
                                            Thrown->Unwind == ir::NoBlock);
    return !Owes || (LeavesAtOnce && isUndoneElsewhere(Other, Kind, Owed));
  });
  if (AllLeak && !Owed.Blame && !IsScenario && !R.Paths.droppedPaths())
    Seen.Exits = R.returnsOwing(Pair);
  return Seen;
}

/// Passes a holding on to the callers, noting what the rules need to know.
void Balance::leaveHolding(const Ending &End, Holding &H, bool Kept) {
  TermId Result = End.S.Store.find(R.Result.ResultCell);
  bool IsOrphaned = H.Companion && is_contained(End.S.Freed, H.Companion);
  if (Terms[H.Handle].Is == Term::Retained && !H.Companion &&
      Terms[Result].Is == Term::Resource && !isLeftCurrent(End.S, H))
    H.Companion = Result;
  H.Once |= runsOnce(End.S);

  Sighting Left = leak(Sighting::LeftHeld, End, DutyKind::Holding, H);
  auto Flag = [&](bool Holds, Sighting::Flag F) {
    Left.Flags |= Holds ? F : 0;
  };
  Flag(Kept, Sighting::Kept);
  Flag(isLeftCurrent(End.S, H), Sighting::WasCurrent);
  Flag(End.KeepsResources, Sighting::ResourcesKept);
  Flag(H.Repeated, Sighting::Repeated);
  Flag(H.Once, Sighting::Once);
  Flag(IsOrphaned, Sighting::Orphaned);
  Left.Second = H.Companion;
  if (!H.Escaped && !End.throws() && (!H.Suspect || H.Repeated || IsOrphaned))
    R.see(Left, End.S);

  if (!Kept && !H.Escaped && H.Worked && !H.Suspect)
    H.Suspect = H.Call;
  if (!H.Blame && ((End.Fails && someExitSucceeds()) || H.Companion))
    H.Blame = H.Call;
}

void Balance::judgeHoldings(const Ending &End, State &Mended) {
  Mended.Owned.Held.clear();
  for (auto [Held, Kept] : zip(End.S.Owned.Held, End.Kept)) {
    Holding H = Held;
    Term::Kind Is = Terms[H.Handle].Is;
    if (R.pairing(DutyKind::Holding, H.Call).AcrossLoops)
      continue;
    if (H.Doubtful || (Is != Term::Created && Is != Term::Retained)) {
      Mended.Owned.Held.push_back(H);
    } else if (!isLost(End, H, Kept)) {
      leaveHolding(End, H, Kept);
      Mended.Owned.Held.push_back(H);
    } else {
      Sighting Lost = leak(Sighting::LostHolding, End, DutyKind::Holding, H);
      Lost.Other = H.Overwritten;
      Lost.Flags |= H.Repeated ? Sighting::Repeated : 0;
      R.see(Lost, End.S);
      // The leak of a context covers the pop that its create needed.
      erase_if(Mended.Owned.Stack,
               [&](const StackEntry &Entry) { return Entry.Call == H.Call; });
    }
  }
}

/// Returns whether the entry is at fault, and so is to leave the summary.
bool Balance::judgeEntry(const Ending &End, StackEntry &Entry) {
  if (R.pairing(DutyKind::Stack, Entry.Call).AcrossLoops)
    return true;
  if (Entry.Doubtful || R.StartsEmpty || R.E.Graph.isThreadEntry(R.Id))
    return false;
  bool IsCreate = R.Events.does(Entry.Call, api::Effect::Create);
  // Our pop undid a push that a callee had left, and missed ours.
  if (Entry.CoveredBySuspect && !End.throws() &&
      !R.Events.does(Entry.CoveredBy, api::Effect::Create)) {
    R.see({Sighting::MissingPop, Entry.CoveredBySuspect}, End.S);
    return true;
  }
  uint16_t Acquired = 0;
  for (auto [H, Kept] : zip(End.S.Owned.Held, End.Kept))
    if (Terms.context(H.Handle) == Terms.context(Entry.Handle))
      Acquired |= Sighting::AfterOwn | (Kept || H.Escaped ? Sighting::Kept : 0);
  bool IsMissing = isUndoneElsewhere(End, DutyKind::Stack, Entry) ||
                   (End.throws() && R.Body.isConstructor() && !IsCreate);
  // Whether a new context is left current may be the caller's choice.
  if (IsMissing && IsCreate && !End.Fails && !End.S.Route.Jump)
    IsMissing = none_of(Endings, [&](const Ending &Other) {
      return &Other != &End && Other.S.Route.Return == End.S.Route.Return;
    });
  if (IsMissing) {
    Sighting Missing = leak(Sighting::MissingPop, End, DutyKind::Stack, Entry);
    Missing.Other = Entry.CoveredBy;
    Missing.Flags |= Acquired & Sighting::Kept;
    R.see(Missing, End.S);
    return true;
  }

  Sighting Left = leak(Sighting::LeftPushed, End, DutyKind::Stack, Entry);
  Left.Flags |= Acquired;
  if (End.S.findDeath(Entry.Handle))
    Left.Flags |= Sighting::Orphaned;
  if (!Entry.Suspect && !End.throws())
    R.see(Left, End.S);
  if (!Entry.Suspect && Entry.Worked && !R.Body.isConstructor())
    Entry.Suspect = Entry.Call;
  if (!Entry.Blame && End.Fails && someExitSucceeds())
    Entry.Blame = Entry.Call;
  return false;
}

/// Returns whether the effect is at fault, and so is to leave the summary.
bool Balance::judgeOuter(const Ending &End, OuterEffect &Effect) {
  bool IsPop = Effect.Is == OuterEffect::Pop;
  if ((!IsPop && Effect.Is != OuterEffect::Release) || Effect.Excused ||
      Effect.MayTakeSet)
    return false;
  DutyKind Kind = IsPop ? DutyKind::Stack : DutyKind::Holding;
  EventId Meant = R.undoneBy(Kind, Effect.Call);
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
       R.Events.does(Effect.Failed, api::Effect::Push)))
    Meant = Effect.Failed;

  Sighting Seen{IsPop ? Sighting::OuterPop : Sighting::OuterRelease,
                Effect.Call, Meant, Effect.Thief, Effect.Subject};
  Effect.Disputed = isDisputed(End, Effect);
  auto Flag = [&](bool Holds, Sighting::Flag F) {
    Seen.Flags |= Holds ? F : 0;
  };
  Flag(Effect.AfterOwn, Sighting::AfterOwn);
  Flag(Effect.AfterWork, Sighting::Worked);
  Flag(Effect.AfterUnknownCall, Sighting::Excused);
  Flag(Effect.Disputed, Sighting::Disputed);
  Flag(End.S.Past.RuntimeHoldsPrimary, Sighting::RuntimeHolds);
  bool HasNoCaller = (IsPop ? R.StartsEmpty : R.IsMain) &&
                     (Effect.AfterOwn || !Effect.AfterUnknownCall);
  if (Meant || HasNoCaller)
    Seen.Is = IsPop ? Sighting::UnmatchedPop : Sighting::UnmatchedRelease;
  R.see(Seen, End.S);
  return Meant;
}

void Balance::publish(States Mended) {
  States &Outcomes = R.Result.Outcomes;
  for (State &S : Mended) {
    S.Undone.clear();
    S.Route.Return = nullptr;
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
  for (const Ending &End : Endings) {
    Reaction Reacts = R.Body.isConstructor() && !End.throws()
                          ? reactionTo(End)
                          : Reaction::Records;
    if (Reacts == Reaction::None)
      continue;
    State &Mended = All.emplace_back(End.S);
    if (Reacts == Reaction::GivesUp && End.Fails)
      Mended.Attempts.clear();
    Mended.LooksFailed = End.Fails;
    judgeHoldings(End, Mended);
    erase_if(Mended.Owned.Stack,
             [&](StackEntry &Entry) { return judgeEntry(End, Entry); });
    erase_if(Mended.Owned.Outer,
             [&](OuterEffect &Effect) { return judgeOuter(End, Effect); });
  }
  publish(std::move(All));
}

void balanceExits(Run &R, States Exits) {
  Balance(R, std::move(Exits)).judge();
}

} // namespace cudactx::engine
