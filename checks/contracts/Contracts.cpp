// Records what each exit of a function gets wrong, and makes a summary of the
// rest.

#include "contracts/Contracts.h"
#include "contracts/ExitComparison.h"

using namespace llvm;

namespace cudactx::contracts {

namespace {
/// Each of the check functions records an issue for its argument, and returns
/// whether that is a fault which the summary should leave out.
class ContractBuilder {
public:
  ContractBuilder(FunctionAnalysis &R, States Paths)
      : R(R), Terms(R.Terms), Compared(R, std::move(Paths)) {}
  void build();

private:
  Leak describeLeak(ObligationKind Kind, const Obligation &Owed);
  void noteDebt(const ExitState &End, ObligationKind Kind, ChainId Call,
                bool IsFault);
  bool checkRef(const ExitState &End, OwnedRef &H, bool Kept);
  void passOnRef(const ExitState &End, OwnedRef &H, bool Kept);
  Disagreement isMissingPop(const ExitState &End,
                            const StackEntry &Entry) const;
  bool checkEntry(const ExitState &End, StackEntry &Entry);
  bool checkEffect(const ExitState &End, CallerEffect &Effect);
  void checkRestore(const ExitState &End, State &Repaired);
  State repair(const ExitState &End);
  void noteStackFault(const OwnershipState &Real,
                      const OwnershipState &Repaired);
  void publish(States Repaired);

  FunctionAnalysis &R;
  TermTable &Terms;
  ExitComparison Compared;
};
} // namespace

Leak ContractBuilder::describeLeak(ObligationKind Kind,
                                   const Obligation &Owed) {
  return {Owed.Blame ? Owed.Blame : Owed.Call, Owed.Handle,
          R.pairing(Kind, Owed.Call).UndoneBy};
}

/// Notes, for a fix, whether the exit is wrong to leave the call undone.
void ContractBuilder::noteDebt(const ExitState &End, ObligationKind Kind,
                               ChainId Call, bool IsFault) {
  Pairing &Pair = R.pairing(Kind, Call);
  const PathTrace &Trace = End.S.Trace;
  auto &Places = IsFault ? Pair.FaultyAt : Pair.RightfulAt;
  if (End.throws()) {
    const ir::Op &Thrown = *R.Chains[Trace.Thrown].Op;
    Places.insert(&Thrown.Loc);
    Pair.Owed.IsSkippedByException |= IsFault && Thrown.Is != ir::Op::Throw;
  } else if (Trace.Return) {
    Places.insert(&Trace.Return->Loc);
    if (Trace.Jump)
      Places.insert(&Trace.Jump->Loc);
  }
  // After a failed set there is nothing to hand on.
  Pair.Owed.IsHandedOn |=
      !IsFault && !(Kind == ObligationKind::Set && End.Fails);
}

/// Leaves a reference to the callers.
void ContractBuilder::passOnRef(const ExitState &End, OwnedRef &H, bool Kept) {
  TermId Result = End.S.Store.find(R.Result.ResultCell);
  bool IsCurrent = Compared.isLeftCurrent(End.S, H);
  bool CompanionIsFreed = H.Companion && is_contained(End.S.Freed, H.Companion);
  if (Terms[H.Handle].Is == Term::Retained && !H.Companion &&
      Terms[Result].Is == Term::Resource && !IsCurrent)
    H.Companion = Result;
  H.Once |= Compared.runsOnce(End.S);

  LeftHeld Left{describeLeak(ObligationKind::Ref, H)};
  Left.Worked = H.Worked;
  Left.HandleIsKept = Kept;
  Left.IsCurrent = IsCurrent;
  Left.ResourcesAreKept = End.KeepsResources;
  Left.IsRepeated = H.Repeated;
  Left.RunsOnce = H.Once;
  Left.FreedCompanion = CompanionIsFreed ? H.Companion : UnknownTerm;
  if (!End.throws() && (!H.Suspect || H.Repeated || CompanionIsFreed))
    R.record(Left, R.witness(End.S), H.Unsure ? H.Unsure : H.Escaped);

  if (!Kept && !H.Escaped && H.Worked && !H.Suspect)
    H.Suspect = H.Call;
  if (!H.Blame && ((End.Fails && Compared.someExitSucceeds()) || H.Companion))
    H.Blame = H.Call;
}

bool ContractBuilder::checkRef(const ExitState &End, OwnedRef &H, bool Kept) {
  const Uncertainty *AcrossLoops =
      R.pairing(ObligationKind::Ref, H.Call).AcrossLoops;
  doubt(H.Unsure, AcrossLoops);
  if (Terms[H.Handle].Is != Term::Created &&
      Terms[H.Handle].Is != Term::Retained)
    return AcrossLoops;
  if (R.Chains.isOfPyCuda(H.Call)) {
    passOnRef(End, H, Kept);
    // The garbage collector ends it.
    return !Kept && !Compared.isLeftCurrent(End.S, H);
  }
  Disagreement Verdict = Compared.isLost(End, H, Kept);
  noteDebt(End, ObligationKind::Ref, H.Call, Verdict != Disagreement::None);
  if (Verdict == Disagreement::None) {
    passOnRef(End, H, Kept);
    return AcrossLoops;
  }
  LostRef Lost{describeLeak(ObligationKind::Ref, H), H.Overwritten, H.Repeated};
  Lost.IsLatent = Verdict == Disagreement::Latent;
  R.record(Lost, R.witness(End.S), H.Unsure);
  if (Lost.IsLatent)
    H.Suspect = H.Call;
  return AcrossLoops || (!H.Unsure && !Lost.IsLatent);
}

Disagreement ContractBuilder::isMissingPop(const ExitState &End,
                                           const StackEntry &Entry) const {
  if (R.Chains.isImport(Entry.Call))
    return Disagreement::None;
  bool IsCreate = R.Chains.does(Entry.Call, api::Effect::Create);
  if (Compared.abandonsObject(End) && !IsCreate)
    return Disagreement::Certain;
  if (IsCreate && Compared.isLeftCurrentByChoice(End, Entry))
    return Disagreement::None;
  return Compared.isUndoneElsewhere(End, ObligationKind::Stack, Entry);
}

bool ContractBuilder::checkEntry(const ExitState &End, StackEntry &Entry) {
  const Uncertainty *AcrossLoops =
      R.pairing(ObligationKind::Stack, Entry.Call).AcrossLoops;
  doubt(Entry.Unsure, AcrossLoops);
  bool IsFault = AcrossLoops || !Entry.Unsure;
  // Our pop undid a push that a callee had left, and missed ours.
  if (Entry.CoveredBySuspect && !End.throws() &&
      !R.Chains.does(Entry.CoveredBy, api::Effect::Create)) {
    R.record(MissingPop{{Entry.CoveredBySuspect}}, R.witness(End.S),
             Entry.Unsure);
    return IsFault;
  }
  bool OwnsContext = false, HandleIsKept = false;
  for (auto [H, Kept] : zip(End.S.Owned.Held, End.Kept))
    if (Terms.context(H.Handle) == Terms.context(Entry.Handle)) {
      OwnsContext = true;
      HandleIsKept |= Kept || (H.Escaped && !Compared.abandonsObject(End));
    }
  Leak Found = describeLeak(ObligationKind::Stack, Entry);
  Found.IsCovered = Entry.CoveredBy || !(Entry == End.S.Owned.Stack.back());
  Disagreement Verdict = isMissingPop(End, Entry);
  noteDebt(End, ObligationKind::Stack, Entry.Call,
           Verdict != Disagreement::None);
  if (Verdict != Disagreement::None) {
    Found.IsLatent = Verdict == Disagreement::Latent;
    R.record(MissingPop{Found, Entry.CoveredBy, HandleIsKept}, R.witness(End.S),
             Entry.Unsure);
    if (!Found.IsLatent)
      return IsFault;
    Entry.Suspect = Entry.Call;
    return AcrossLoops;
  }

  LeftPushed Left{Found, Entry.Worked, OwnsContext, HandleIsKept};
  Left.ContextIsDestroyed = End.S.findInvalidation(Entry.Handle);
  if (Entry.WasPushedAgain)
    Left.SecondPush = Entry.CoveredBy;
  if (!Entry.Suspect && !End.throws())
    R.record(Left, R.witness(End.S), Entry.Unsure);
  if (!Entry.Suspect && Entry.Worked && !R.Body.isConstructor())
    Entry.Suspect = Entry.Call;
  if (!Entry.Blame && End.Fails && Compared.someExitSucceeds())
    Entry.Blame = Entry.Call;
  return AcrossLoops;
}

bool ContractBuilder::checkEffect(const ExitState &End, CallerEffect &Effect) {
  bool IsPop = Effect.Is == CallerEffect::Pop;
  if (IsPop ? Effect.HasContextToPop || Effect.MayPopSet
            : Effect.Is != CallerEffect::Release)
    return false;
  ObligationKind Kind = IsPop ? ObligationKind::Stack : ObligationKind::Ref;
  ChainId Meant = R.undoneBy(Kind, Effect.Call);
  const Uncertainty *AcrossLoops =
      Meant ? R.pairing(Kind, Meant).AcrossLoops : nullptr;
  doubt(Effect.Unsure, AcrossLoops);
  if (IsPop && !Meant && R.isInLoop(Effect.Call))
    doubt(Effect.Unsure,
          R.uncertainty(Heuristic::DrainLoop, Aspect::Subject, Effect.Call));
  // It backs out of an acquisition that has not happened.
  if (!Meant && Effect.Failed &&
      (R.pairing(Kind, Effect.Failed).UndoneBy || R.Body.isConstructor() ||
       R.Chains.does(Effect.Failed, api::Effect::Push)))
    Meant = Effect.Failed;
  Effect.Disputed = !Effect.Unsure && Compared.isDisputed(End, Effect);

  Unmatched Found{Effect.Call,
                  Meant,
                  Effect.ConsumingCall,
                  Effect.AfterOwn,
                  Effect.AfterWork,
                  Effect.Disputed,
                  R.IsMain};
  Witness Path = R.witness(End.S);
  // Only what ran before it can have acquired what it undoes.
  Aspect Supplied = IsPop ? Aspect::Current : Aspect::References;
  Path.Unknown.remove(Supplied);
  Path.Unknown.add(Effect.OpaqueBefore, Supplied);
  if (IsPop)
    R.record(UnmatchedPop{Found}, Path, Effect.Unsure);
  else
    R.record(
        UnmatchedRelease{Found, Effect.Subject, End.S.Past.RuntimeHoldsPrimary},
        Path, Effect.Unsure);
  return AcrossLoops || (Meant && !Effect.Unsure);
}

void ContractBuilder::checkRestore(const ExitState &End, State &Repaired) {
  const ExitState *Restoring = Compared.findRestoringExit(End);
  if (End.S.Past.LastSet)
    noteDebt(End, ObligationKind::Set, End.S.Past.LastSet, Restoring);
  if (!Restoring)
    return;
  R.record(MissingRestore{End.S.Past.LastSet, Restoring->S.Past.RestoredBy},
           R.witness(End.S));
  auto IsSet = [](const CallerEffect &Effect) {
    return Effect.Is == CallerEffect::Set;
  };
  erase_if(Repaired.Owned.CallerEffects, IsSet);
  copy_if(Restoring->S.Owned.CallerEffects,
          std::back_inserter(Repaired.Owned.CallerEffects), IsSet);
  Repaired.Owned.Base = Restoring->S.Owned.Base;
  Repaired.Past.LastSet = NoChain;
}

/// Returns the outcome of an exit, without its faults.
State ContractBuilder::repair(const ExitState &End) {
  State Repaired = End.S;
  OwnershipState &Owned = Repaired.Owned;
  Repaired.LooksFailed = End.Fails;
  Owned.Held.clear();
  for (auto [Held, Kept] : zip(End.S.Owned.Held, End.Kept)) {
    OwnedRef H = Held;
    if (!checkRef(End, H, Kept))
      Owned.Held.push_back(H);
    else if (!R.Chains.isOfPyCuda(H.Call))
      // The leak of a context covers the pop that its create needed.
      erase_if(Owned.Stack,
               [&](const StackEntry &Entry) { return Entry.Call == H.Call; });
  }
  erase_if(Owned.Stack,
           [&](StackEntry &Entry) { return checkEntry(End, Entry); });
  erase_if(Owned.CallerEffects,
           [&](CallerEffect &Effect) { return checkEffect(End, Effect); });
  noteStackFault(End.S.Owned, Owned);
  checkRestore(End, Repaired);
  return Repaired;
}

void ContractBuilder::noteStackFault(const OwnershipState &Real,
                                     const OwnershipState &Repaired) {
  if (const Scenario *Plan = R.E.scenario(R.Id);
      Plan && Plan->Is != Scenario::Lifetime)
    return;
  for (const StackEntry &Entry : Real.Stack)
    if (!Entry.Unsure && !is_contained(Repaired.Stack, Entry))
      R.Result.StackFault = Entry.Call;
  for (const CallerEffect &Effect : Real.CallerEffects)
    if (Effect.Is == CallerEffect::Pop && !Effect.Unsure &&
        !is_contained(Repaired.CallerEffects, Effect))
      R.Result.StackFault = Effect.Call;
}

void ContractBuilder::publish(States Repaired) {
  States &Outcomes = R.Result.Outcomes;
  for (State &S : Repaired) {
    S.Undone.clear();
    S.DeviceUses.clear();
    R.forgetGuesses(S);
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
               S.Process.isLike(Outcomes.front().Process) &&
               S.Store.Cells == Outcomes.front().Store.Cells;
      }))
    for (; Outcomes.size() > 1; Outcomes.pop_back())
      R.Paths.merge(Outcomes.front(), std::move(Outcomes.back()),
                    /*IsLossy=*/false);
  for (State &S : Outcomes)
    R.Paths.trim(S);
  for (State &S : Compared.takeFatalPaths())
    Outcomes.push_back(std::move(S));
}

void ContractBuilder::build() {
  using Reaction = ExitComparison::Reaction;
  States Outcomes;
  for (const ExitState &End : Compared.exits()) {
    Reaction Reacts = R.Body.isConstructor() && !End.throws()
                          ? Compared.reactionTo(End)
                          : Reaction::Records;
    if (Reacts == Reaction::None)
      continue;
    State &Outcome = Outcomes.emplace_back(repair(End));
    if (Reacts == Reaction::GivesUp && End.Fails)
      Outcome.Unchecked.clear();
  }
  publish(std::move(Outcomes));
}

void inferContract(FunctionAnalysis &R, States Paths) {
  ContractBuilder(R, std::move(Paths)).build();
}

} // namespace cudactx::contracts
