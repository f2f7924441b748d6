// Compares the exits of a function, and turns them into its summary.

#include "engine/Balance.h"

using namespace llvm;

namespace cudactx::engine {

using ResultKind = ir::Function::ResultKind;

namespace {
/// One way out, with what the comparison needs to know of it.
struct Ending {
  State S;
  Range Result;
  /// A caller would take it for a failure.
  bool Fails = false;
  /// For each holding, whether a caller can still get at it.
  SmallVector<bool, 4> Kept;
  bool KeepsResources = false;

  bool throws() const { return S.Leaves == Exit::Throw; }
};

class Balance {
public:
  Balance(Run &R, States Exits);
  void judge();

private:
  bool looksFailed(const Ending &End) const;
  void findKept(Ending &End);
  bool runsOnce(const State &S) const;
  bool backsOut(const Ending &Undoing, const Ending &Leaving) const;
  bool isUndoneElsewhere(const Ending &End, DutyKind Kind, const Duty &Owed);
  bool isKeptElsewhere(const Holding &H) const;
  bool isLost(const Ending &End, const Holding &H, bool Kept);
  bool isLeftCurrent(const State &S, const Holding &H) const;
  bool isDisputed(const Ending &End, const OuterEffect &Effect) const;
  bool someExitSucceeds() const;

  Sighting leak(Sighting::Kind Is, const Ending &End, DutyKind Kind,
                const Duty &Owed);
  void judgeHoldings(const Ending &End, State &Mended);
  void leaveHolding(const Ending &End, Holding &H, bool Kept);
  bool judgeEntry(const Ending &End, StackEntry &Entry);
  bool judgeOuter(const Ending &End, OuterEffect &Effect);
  enum class Reaction : uint8_t { None, Records, GivesUp };
  Reaction reactionTo(const Ending &End) const;
  void publish(States Mended);

  Run &R;
  TermTable &Terms;
  const bool IsScenario;
  std::vector<Ending> Endings;
  States Fatal;
};
} // namespace

Balance::Balance(Run &R, States Exits)
    : R(R), Terms(R.Terms), IsScenario(R.E.scenario(R.Id)) {
  for (State &S : Exits) {
    if (S.Leaves == Exit::EndProcess) {
      Fatal.push_back(std::move(S));
      continue;
    }
    if (IsScenario && S.Leaves == Exit::Throw)
      continue;
    Ending &End = Endings.emplace_back(Ending{std::move(S)});
    End.Result = End.S.rangeOf(End.S.Store.find(R.Result.ResultCell), Terms);
    End.Fails = looksFailed(End);
    findKept(End);
  }
}

bool Balance::looksFailed(const Ending &End) const {
  if (End.throws() || End.S.Route.Failure)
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

bool Balance::someExitSucceeds() const {
  return any_of(Endings, [](const Ending &End) { return !End.Fails; });
}

void Balance::findKept(Ending &End) {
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
  for (const Holding &H : End.S.Owned.Held)
    if (Tracer.reaches(H.Handle))
      R.E.Seen.KeptInGlobal.insert(R.Events.site(H.Call));

  Tracer.trace(End.S.Store, [&](TermId Object) {
    Term::Kind Is = Terms[Object].Is;
    return Object != Unfinished && (R.IsMain || Object == R.Result.ResultCell ||
                                    (Is != Term::Local && Is != Term::Heap));
  });
  for (Cell C : End.S.Store.Cells)
    End.KeepsResources |= Terms[C.Value].Is == Term::Resource &&
                          Tracer.reaches(C.Value) &&
                          !is_contained(End.S.Freed, C.Value);
  for (const Holding &H : End.S.Owned.Held)
    End.Kept.push_back(any_of(End.S.Store.Cells, [&](Cell C) {
      // References are alike, so a release may have been booked on this one.
      bool IsSpare = Terms[C.Value].isHandle() && !End.S.findHolding(C.Value);
      bool IsHandle =
          C.Value == H.Handle || C.Value == H.Companion ||
          (IsSpare && Terms.context(C.Value) == Terms.context(H.Handle));
      return IsHandle && Tracer.reaches(C.Value) &&
             Terms.root(C.Address) != Unfinished;
    }));
}

/// Whether the path changes something that it tested, and so cannot recur.
bool Balance::runsOnce(const State &S) const {
  return any_of(S.Known.List, [&](const Fact &F) {
    if (Terms[F.Subject].Is == Term::EntryStack)
      return F.Values.isZero() && S.current(Terms) != F.Subject;
    if (Terms[F.Subject].Is != Term::Initial)
      return false;
    TermId Now = S.Store.find(Terms[F.Subject].Left);
    return Now && !S.rangeOf(Now, Terms).overlaps(F.Values);
  });
}

/// Whether the one exit undoes an acquisition only because it gives up, and the
/// other leaves it by contract.
bool Balance::backsOut(const Ending &Undoing, const Ending &Leaving) const {
  if (Leaving.Fails)
    return false;
  if (Undoing.Fails)
    return true;
  // A bare integer may be a truth value or an error code; an early exit that
  // differs from the last one is the failure.
  return R.Body.Result == ResultKind::Integer &&
         !Undoing.Result.overlaps(Leaving.Result) && !Leaving.S.Route.Jump &&
         (Undoing.S.Route.Jump || Undoing.S.Route.Return->Loc.Offset <
                                      Leaving.S.Route.Return->Loc.Offset);
}

bool Balance::isUndoneElsewhere(const Ending &End, DutyKind Kind,
                                const Duty &Owed) {
  unsigned Index = R.pairing(Kind, Owed.Call).Index;
  return any_of(Endings, [&](const Ending &Other) {
    return Other.S.hasUndone(Index) && !backsOut(Other, End);
  });
}

bool Balance::isKeptElsewhere(const Holding &H) const {
  return any_of(Endings, [&](const Ending &Other) {
    return any_of(zip(Other.S.Owned.Held, Other.Kept), [&](auto Pair) {
      const auto &[Theirs, Kept] = Pair;
      return R.Events[Theirs.Call].Op == R.Events[H.Call].Op &&
             (Kept || Theirs.Escaped);
    });
  });
}

bool Balance::isLeftCurrent(const State &S, const Holding &H) const {
  TermId Context = Terms.context(H.Handle);
  return S.Owned.Base == Context ||
         any_of(S.Owned.Stack, [&](const StackEntry &Entry) {
           return Terms.context(Entry.Handle) == Context;
         });
}

bool Balance::isLost(const Ending &End, const Holding &H, bool Kept) {
  bool IsCreated = Terms[H.Handle].Is == Term::Created;
  const Pairing &Pair = R.pairing(DutyKind::Holding, H.Call);
  bool IsUndoneOnSuccess = any_of(Endings, [&](const Ending &Other) {
    return !Other.Fails && Other.S.hasUndone(Pair.Index);
  });
  if (H.Escaped && !(Pair.UndoneAfterEscape && IsUndoneOnSuccess))
    return false;
  if (IsCreated ? H.Overwritten && !Kept : H.Repeated && !R.IsMain)
    return !isLeftCurrent(End.S, H) || End.S.Owned.Held.size() > 1 ||
           IsScenario;
  if (R.IsMain || R.Body.Is == ir::Function::Role::StaticInitializer ||
      (H.Once && H.Call != R.Events[H.Call].Written &&
       R.E.Seen.KeptInGlobal.contains(R.Events.site(H.Call))))
    return false;
  if (Kept)
    // The handle's place is no excuse for a reference taken for one call.
    return !IsCreated && End.Fails && !IsScenario && IsUndoneOnSuccess;
  if (End.throws() && R.Body.isConstructor())
    return true;
  return isUndoneElsewhere(End, DutyKind::Holding, H) ||
         (!H.Escaped && isKeptElsewhere(H));
}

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
    return !Owes || (!Other.throws() && isUndoneElsewhere(Other, Kind, Owed));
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
  if (!Entry.Suspect && !End.throws())
    R.see(Left, End.S);
  if (!Entry.Suspect && Entry.Worked && !R.Body.isConstructor())
    Entry.Suspect = Entry.Call;
  if (!Entry.Blame && End.Fails && someExitSucceeds())
    Entry.Blame = Entry.Call;
  return false;
}

bool Balance::isDisputed(const Ending &End, const OuterEffect &Effect) const {
  auto Count = [&](const Ending &Of) {
    return count_if(Of.S.Owned.Outer, [&](const OuterEffect &Theirs) {
      return Theirs.Is == Effect.Is;
    });
  };
  return any_of(Endings, [&](const Ending &Other) {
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

/// Returns whether the effect is at fault, and so is to leave the summary.
bool Balance::judgeOuter(const Ending &End, OuterEffect &Effect) {
  bool IsPop = Effect.Is == OuterEffect::Pop;
  if ((!IsPop && Effect.Is != OuterEffect::Release) || Effect.Excused)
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
  // It backs out of an acquisition that other paths undo elsewhere.
  if (!Meant && Effect.Failed &&
      (R.pairing(Kind, Effect.Failed).UndoneBy || R.Body.isConstructor()))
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

/// What a constructor does about an acquisition that has failed.
Balance::Reaction Balance::reactionTo(const Ending &End) const {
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
  for (Attempt A : End.S.Attempts)
    for (const Ending &Twin : Endings)
      if (A.Failed && Twin.S.Route.Return == End.S.Route.Return &&
          is_contained(Twin.S.Attempts, Attempt{A.Call, false}))
        Least = std::min(Least,
                         Fields(Twin.S) == Fields(End.S) && !KeepsStatus(End.S)
                             ? Reaction::None
                             : Reaction::Records);
  return Least;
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
