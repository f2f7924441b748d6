// Executes a call by replaying the callee's summary.

#include "engine/Call.h"
#include "engine/Driver.h"
#include "engine/Requirements.h"
#include "engine/Substitution.h"

using namespace llvm;

namespace cudactx::engine {

namespace {
class SummaryCall : public Substitution {
public:
  using Substitution::Substitution;

  void checkRequirements(State &S);
  /// Lets the inputs escape that do so in every outcome.
  void applyCommonEscapes(State &S);
  void applyCopies(State &S);
  void applyOutcomes(const State &S, States &Out);

private:
  TermId mapPlace(TermId Theirs, Requirement &Ours);
  void allowForDroppedRequirements(State &S);
  TermId logImprecision();
  void applyEscapes(const State &Outcome, State &S);
  bool hasHiddenAlternative(const State &Outcome,
                            function_ref<bool(const State &)> Differs,
                            bool SeesAnswers = true) const;
  TermId verdict();
  TermId mapOutput(TermId Theirs, const State &S);
  TermId mapResult(const State &Outcome, State &S);
  template <typename T> T mapObligation(T Owed);
  bool assumeConditions(const State &Outcome, State &S);
  void applyOwnership(const State &Outcome, State &S);
  void applyTrace(const PathTrace &Theirs, State &S);
  void applyStores(const State &Outcome, State &S);
  void applyHistory(const State &Outcome, State &S);
  void applyProcess(const State &Outcome, State &S);
  void applyAllocations(const State &Outcome, State &S);
  void finish(const State &Outcome, State &S);

  /// By index in Summary::Escapes.
  SmallBitVector EscapesAlways;
};
} // namespace

template <typename T> T SummaryCall::mapObligation(T Owed) {
  Owed.Handle = map(Owed.Handle);
  Owed.Call = mapChain(Owed.Call);
  Owed.Worked = false;
  return Owed;
}

/// Like map(), but the caller's device stays what it seems to be, and \p Ours
/// takes the doubt about it.
TermId SummaryCall::mapPlace(TermId Theirs, Requirement &Ours) {
  const Term &Place = Terms[Theirs];
  bool IsDevice = Place.Is == Term::Primary && !Ours.isAboutContext() &&
                  Terms[Place.Left].Is == Term::EntryDevice;
  if (IsDevice || Place.Is == Term::Bound || Place.Is == Term::EntryStack)
    Ours.Unknown.add(Before.mayHaveSelected(), Aspect::Device);
  return IsDevice ? Terms.unary(Term::Primary, Before.device(Terms))
                  : map(Theirs);
}

static bool implies(ArrayRef<Fact> Known, ArrayRef<Fact> Wanted) {
  return all_of(Wanted, [&](const Fact &W) {
    return any_of(Known, [&](const Fact &K) {
      return K.Subject == W.Subject && W.Values.covers(K.Values);
    });
  });
}

void SummaryCall::checkRequirements(State &S) {
  doubt(R.Result.MissesDeviceWork, Callee.MissesDeviceWork);
  R.spend(Callee.Requirements.size());
  // The first call that one of the callee's own ends breaks, and that end.
  const Requirement *Broken = nullptr;
  ChainId End = NoChain;
  for (const Requirement &Theirs : Callee.Requirements) {
    // A host function may hand its work to a thread.
    if (Theirs.Is == Requirement::Usable && C.Op.Is == ir::Op::Spawn)
      continue;
    Requirement Ours{Theirs.Is};
    Ours.Unknown = Theirs.Unknown;
    Ours.Subject = mapPlace(Theirs.Subject, Ours);
    // The stack may be empty although unknown code has run.
    if (!Ours.Subject &&
        Theirs.Subject == Terms.numbered(Term::EntryStack, 0) &&
        S.hasEmptyStack())
      Ours.Subject = NullTerm;
    // A null handle is refused, so what was current stays so.
    bool IsRefused = Ours.Subject == NullTerm && Theirs.Subject != NullTerm &&
                     Terms[Theirs.Subject].Is != Term::EntryStack;
    if (!Ours.Subject || IsRefused || !mayHold(Theirs.Conditions) ||
        (S.Past.Unknown.find(Aspect::References) &&
         any_of(Theirs.Conditions,
                [&](const Fact &F) { return mayBeCleared(F); })))
      continue;
    // A use that the callee had no room for may be the one to report.
    if (!Theirs.After.empty() && R.Chains[Theirs.Call].Inner &&
        any_of(Callee.DroppedRequirements, [&](TermId Dropped) {
          return Dropped != Theirs.Subject &&
                 Terms.context(map(Dropped)) == Terms.context(Ours.Subject);
        }))
      continue;
    Ours.Call = mapChain(Theirs.Call);
    Ours.Other = mapPlace(Theirs.Other, Ours);
    Ours.Cause = mapChain(Theirs.Cause);
    Ours.Failure = mapChain(Theirs.Failure);
    Ours.MayHaveContext = Theirs.MayHaveContext;
    Ours.AfterRetain = Theirs.AfterRetain;
    Ours.BringsContext =
        Terms[Theirs.Subject].Is != Term::EntryStack &&
        Terms[Theirs.Subject].Is != Term::Bound &&
        Terms[Terms[Theirs.Subject].Left].Is != Term::EntryDevice;
    if (Theirs.SwappedBy)
      Ours.SwappedBy = mapChain(*Theirs.SwappedBy);
    for (const Fact &F : Theirs.Conditions)
      if (!F.Values.covers(Before.rangeOf(map(F.Subject), Terms)))
        Ours.Conditions.push_back({map(F.Subject), F.Values});
    for (const CallerEffect &Ended : Theirs.After)
      Ours.After.push_back(map(Ended));
    S.Broke = Broken && implies(Theirs.Conditions, Broken->Conditions)
                  ? End
                  : NoChain;
    checkRequirement(R, S, std::move(Ours));
    if (S.Broke && S.Broke != End)
      std::tie(Broken, End) = std::pair(&Theirs, S.Broke);
  }
  S.Broke = NoChain;
  allowForDroppedRequirements(S);
}

/// Only the first call that a fault breaks is reported, and that may be one
/// whose requirement the callee had no room for.
void SummaryCall::allowForDroppedRequirements(State &S) {
  for (TermId Theirs : Callee.DroppedRequirements) {
    TermId Ours = Terms.context(map(Theirs));
    if (Ours == NullTerm && S.hasEmptyStack())
      S.Past.Unknown.add(R.reach(Limit::Requirements, Aspect::Current));
    else if (const Invalidation *Gone = S.findInvalidation(Ours))
      S.forgetInvalidations(Gone->Cause);
    else if (Terms.isInput(Ours))
      R.dropRequirement(Ours);
  }
}

void SummaryCall::applyCommonEscapes(State &S) {
  EscapesAlways.resize(Callee.Escapes.size(), true);
  for (const State &Outcome : Callee.Outcomes)
    EscapesAlways &= Outcome.EscapedInputs;
  for (unsigned Index : EscapesAlways.set_bits())
    R.escape(S, map(Callee.Escapes[Index]));
  for (TermId Input : Callee.Frees)
    if (TermId Ours = map(Input); Terms.isInput(Ours))
      addUnique(R.Result.Frees, Ours);
}

/// A local that receives a copy through a wrapper no longer has its old value.
void SummaryCall::applyCopies(State &S) {
  for (TermId Input : Callee.CopyTargets) {
    TermId Target = map(Input);
    auto Index = static_cast<size_t>(Terms[Input].Number);
    if (Terms[Target].Is == Term::Parameter)
      addUnique(R.Result.CopyTargets, Target);
    if (Terms[Terms.root(Target)].Is != Term::Local ||
        Index >= C.Op.Args.size())
      continue;
    C.overwrite(R, S, Index, Target);
  }
}

void SummaryCall::applyEscapes(const State &Outcome, State &S) {
  for (unsigned Index : Outcome.EscapedInputs.set_bits())
    if (!EscapesAlways[Index])
      R.escape(S, map(Callee.Escapes[Index]));
}

/// Carries the callee's merges over into the caller's log. If there are any,
/// returns a term that stands for the choice of outcome.
TermId SummaryCall::logImprecision() {
  if (Callee.Imprecise.empty())
    return UnknownTerm;
  MergeLog::Entry Lost{{}, /*IsInexact=*/false, CalleeId};
  TermId WhichOutcome = Terms.opaque(C.Chain, 0);
  R.Merges.addFact(Lost, WhichOutcome);
  for (TermId Theirs : Callee.Imprecise) {
    TermId Ours = map(Theirs);
    bool IsKnown = !R.Merges.sourcesOf(Ours).empty() ||
                   !Before.rangeOf(Ours, Terms).isAll();
    if (Terms[Ours].Is == Term::Constant || !Ours) {
      Lost.IsInexact |= Terms.isInput(Theirs);
      continue;
    }
    R.Merges.addFact(Lost, Ours);
    if (IsKnown && Terms.isInput(Theirs))
      R.Merges.noteTest(Ours);
  }
  R.Merges.commit(std::move(Lost));
  return WhichOutcome;
}

bool SummaryCall::assumeConditions(const State &Outcome, State &S) {
  return all_of(Outcome.Known.List, [&](const Fact &F) {
    return R.assume(S, map(F.Subject), F.Values);
  });
}

void SummaryCall::applyTrace(const PathTrace &Theirs, State &S) {
  for (ChainId PathTrace::*Call :
       {&PathTrace::FailedCleanup, &PathTrace::FailedToSet,
        &PathTrace::DriverGone, &PathTrace::FailedProbe})
    if (Theirs.*Call)
      S.Trace.*Call = mapChain(Theirs.*Call);
  if (!Theirs.Failure)
    return;
  // The conditions of the outcome may have counted these failures already.
  S.Trace.Failure = mapChain(Theirs.Failure);
  S.Trace.FailureCount = Before.Trace.FailureCount + Theirs.FailureCount;
  S.Trace.Recovered = Theirs.Recovered;
}

/// Whether the condition is about what a function with no body has answered.
static bool isAnswer(TermId Condition, const TermTable &Terms) {
  while (Terms[Condition].Is == Term::Binary)
    Condition = Terms[Condition].Left;
  return Terms[Condition].Is == Term::Applied;
}

/// Whether the callee may also succeed in a way that \p Differs, for a reason
/// that no caller can see, such as a depth that it keeps per thread.
bool SummaryCall::hasHiddenAlternative(
    const State &Outcome, function_ref<bool(const State &)> Differs,
    bool SeesAnswers) const {
  auto Succeeds = [](const State &S) {
    return S.Leaves == Exit::Return && !S.Trace.Failure && !S.LooksFailed;
  };
  auto Visible = [&](const State &S) {
    return make_filter_range(S.Known.List, [&](const Fact &F) {
      return Terms.isInput(F.Subject) &&
             (SeesAnswers || !isAnswer(F.Subject, Terms));
    });
  };
  return Succeeds(Outcome) && any_of(Callee.Outcomes, [&](const State &Other) {
           return Differs(Other) && Succeeds(Other) &&
                  Other.Owned.Held == Outcome.Owned.Held &&
                  equal(Visible(Other), Visible(Outcome)) &&
                  Callee.resultOf(Other, Terms)
                      .overlaps(Callee.resultOf(Outcome, Terms));
         });
}

/// What the callee holds is new, so it cannot be what its effects undo;
/// replaying it first keeps a count from touching zero on the way.
void SummaryCall::applyOwnership(const State &Outcome, State &S) {
  Driver Cuda(R, S);
  if (Outcome.Past.DidWork)
    Cuda.noteWork();
  if (const Uncertainty *Why = Outcome.Past.Unknown.find(Aspect::Ownership))
    S.loseTrack(Why);
  Choice Unknown = findUnknownChoice(Outcome);
  S.Owned.doubtAll(Unknown.OfObligations);
  // A retain revives a context that was reset, however briefly it is held.
  if (Outcome.Past.ReleasedOwn)
    erase_if(S.Invalidated, [&](const Invalidation &D) {
      return Terms[D.Victim].Is == Term::Primary &&
             R.Chains.does(D.Cause, api::Effect::Reset);
    });
  auto Acquire = [&](bool Retains) {
    for (const OwnedRef &Theirs : Outcome.Owned.Held) {
      if ((Terms[Theirs.Handle].Is == Term::Retained) != Retains)
        continue;
      OwnedRef Ours = mapObligation(Theirs);
      Ours.Companion = map(Theirs.Companion);
      Ours.Overwritten = NoChain;
      Ours.Once |= C.Op.has(ir::Op::Once);
      bool IsHeld = Cuda.acquire(Ours);
      // Nor is it what one of its releases undoes: the older references are.
      if (IsHeld && Retains && !Outcome.Owned.CallerEffects.empty())
        std::rotate(S.Owned.Held.begin(), S.Owned.Held.end() - 1,
                    S.Owned.Held.end());
    }
  };
  Acquire(/*Retains=*/true);
  for (CallerEffect Effect : Outcome.Owned.CallerEffects) {
    Effect.Disputed &= Outcome.LooksFailed;
    // A callee that pops and then pushes swaps whatever is there.
    Effect.HasContextToPop |= !Outcome.Owned.Stack.empty();
    doubt(Effect.Unsure, Unknown.OfEffects);
    Cuda.apply(map(Effect));
  }
  Acquire(/*Retains=*/false);
  if (Outcome.Swap.ResetsCaller)
    S.Swap.reset(S.Owned.Stack.size());
  if (Outcome.Swap.Height <= Outcome.Owned.Stack.size())
    S.Swap.add(mapChain(Outcome.Swap.By),
               S.Owned.Stack.size() + Outcome.Swap.Height);
  auto PushesOtherwise = [&](const State &Other) {
    return Other.Owned.Stack.size() != Outcome.Owned.Stack.size();
  };
  const Uncertainty *Hidden =
      hasHiddenAlternative(Outcome, PushesOtherwise)
          ? R.uncertainty(Heuristic::UnknownFlag, Aspect::Subject)
          : nullptr;
  S.Past.Unknown.add(Hidden, Aspect::Stack);
  for (const StackEntry &Theirs : Outcome.Owned.Stack) {
    auto Ours = mapObligation<Obligation>(Theirs);
    doubt(Ours.Unsure, Hidden);
    Cuda.push({Ours});
  }

  for (const Invalidation &Theirs : Outcome.Invalidated) {
    Invalidation Ours{map(Theirs.Victim), mapChain(Theirs.Cause),
                      map(Theirs.UnlessHeld)};
    if (!Ours.Victim || Terms.isInput(Theirs.Victim) ||
        (Theirs.UnlessHeld &&
         (!Ours.UnlessHeld || Cuda.holdsPrimary(Ours.UnlessHeld))))
      continue;
    if (R.IsMain)
      Ours.UnlessHeld = UnknownTerm;
    addUnique(S.Invalidated, Ours);
  }
}

void SummaryCall::applyStores(const State &Outcome, State &S) {
  for (TermId Resource : Outcome.Freed)
    R.noteFreed(S, map(Resource));
  for (TermId Theirs : Callee.DroppedStores) {
    TermId Address = map(Theirs);
    if (Terms[S.Store.load(Address, Terms)].Is == Term::Initial) {
      if (!Terms.mentionsIdentity(Address))
        R.Result.DroppedStores.push_back(Address);
      continue;
    }
    TermId Unknown = Terms.opaque(C.Chain, Address);
    R.UnfollowedResults[Unknown] = R.reach(Limit::Cells);
    S.Store.store(Address, Unknown);
  }
  // An object's address is older than those of its fields, so the cells come
  // outermost first; whole objects are replaced before single fields are set.
  auto IsFill = [&](Cell Theirs) {
    return Terms.findContents(Terms[Theirs.Address].Left) == Theirs.Address;
  };
  SmallVector<std::pair<TermId, TermId>, 4> Fills;
  for (Cell Theirs : make_filter_range(Outcome.Store.Cells, IsFill))
    Fills.emplace_back(Terms[Theirs.Address].Left, Theirs.Value);
  llvm::sort(Fills);
  for (auto [Object, Contents] : Fills)
    if (TermId Ours = map(Object))
      S.Store.fill(Ours, map(Contents), Terms);
  for (Cell Theirs : Outcome.Store.Cells)
    if (!IsFill(Theirs) && Theirs.Address != Callee.ResultCell)
      R.store(S, map(Theirs.Address), mapOutput(Theirs.Value, S), C.Chain);
}

void SummaryCall::applyHistory(const State &Outcome, State &S) {
  History Theirs = Outcome.Past;
  Theirs.SymbolAccess = mapChain(Theirs.SymbolAccess);
  Theirs.KernelLaunch = mapChain(Theirs.KernelLaunch);
  Theirs.PoppedOwn = Theirs.ReleasedOwn = Theirs.PushedNull = false;
  Theirs.LastSet = Theirs.Restored = Theirs.RestoredBy = Theirs.PinnedEarly =
      NoChain;
  // The callee's own doubts are on its obligations and effects by now.
  Aspect Settled = Aspect::Subject;
  if (!Before.Owned.Stack.empty() && Outcome.Owned.CallerEffects.empty())
    Settled |= Aspect::Current | Aspect::Device;
  if (Terms[Before.current(Terms)].Is == Term::Created) {
    Theirs.RuntimeHoldsPrimary = false;
    Theirs.SymbolAccess = Theirs.KernelLaunch = NoChain;
  }
  S.Past.include(Theirs, Settled);
  S.AtExit.append(Outcome.AtExit);
  // The callee waits for the context that has been pushed for it.
  bool WaitsElsewhere =
      !Before.Owned.Stack.empty() &&
      S.Left.isBusyOutside(Terms.context(Before.current(Terms)));
  if (Outcome.Left.HasWaited && !WaitsElsewhere)
    S.Left.waitForAll();
  if (Outcome.Left.BusyStream) {
    R.noteBusyContext(S);
    S.Left.queue(map(*Outcome.Left.BusyStream));
  }
  if (Outcome.Left.LastEnd)
    S.Left.LastEnd = mapChain(Outcome.Left.LastEnd);
}

/// This comes before the callee's destroys, which free what is left.
void SummaryCall::applyAllocations(const State &Outcome, State &S) {
  for (TermId Resource : Outcome.Freed)
    if (Terms.isInput(Resource))
      R.noteDeallocated(S, map(Resource), Callee.FreedKinds);
  for (TermId Resource : Outcome.Left.Allocated)
    R.noteAllocated(S, map(Resource));
}

void SummaryCall::applyProcess(const State &Outcome, State &S) {
  const ProcessState &Theirs = Outcome.Process;
  ChainId Earlier = Before.Process.Init;
  if (Theirs.Fork) {
    S.Process.Fork = mapChain(Theirs.Fork);
    S.Process.InitBeforeFork =
        Earlier ? Earlier : mapChain(Theirs.InitBeforeFork);
  }
  // What decides whether the callee starts the driver may also decide whether
  // its caller goes on to fork.
  auto StartsNone = [](const State &Other) { return !Other.Process.Init; };
  if (!Earlier && Theirs.Init &&
      !hasHiddenAlternative(Outcome, StartsNone, /*SeesAnswers=*/false))
    S.Process.Init = mapChain(Theirs.Init);
}

/// A helper that is given a status, and whose output comes from code with no
/// body, is like such code itself.
TermId SummaryCall::verdict() {
  return R.E.Graph.reachesCuda(CalleeId) ? UnknownTerm
                                         : verdictOf(C, Before, Terms);
}

TermId SummaryCall::mapOutput(TermId Theirs, const State &S) {
  TermId Ours = map(Theirs);
  if (Terms[Theirs].Is != Term::Result || !S.rangeOf(Ours, Terms).isAll())
    return Ours;
  TermId Verdict = verdict();
  return Verdict ? Verdict : Ours;
}

TermId SummaryCall::mapResult(const State &Outcome, State &S) {
  if (C.Op.has(ir::Op::HasResultObject)) {
    TermId Contents = Terms.findContents(C.Args.back());
    if (TermId Verdict = verdict();
        Verdict && Terms[S.Store.find(Contents)].Is == Term::Opaque)
      S.Store.store(Contents, Verdict);
  }
  return mapOutput(Outcome.Store.find(Callee.ResultCell), S);
}

void SummaryCall::finish(const State &Outcome, State &S) {
  if (Outcome.Leaves == Exit::Return)
    return C.setResult(R, S, mapResult(Outcome, S));
  S.Fatal = mapChain(Outcome.Fatal);
  S.Trace.Exception = mapChain(Outcome.Trace.Exception);
  leave(R, S, Outcome.Leaves, mapChain(Outcome.Trace.Thrown));
}

void SummaryCall::applyOutcomes(const State &S, States &Out) {
  bool HasResult = Body.Result != ir::Function::ResultKind::Void &&
                   Body.Result != ir::Function::ResultKind::Object;
  SmallVector<std::pair<size_t, bool>, 4> Returns;
  TermId WhichOutcome = logImprecision();
  for (auto [Index, Outcome] : enumerate(Callee.Outcomes)) {
    if (!mayHappen(Outcome) ||
        (Outcome.LooksFailed && C.Op.has(ir::Op::Succeeds)))
      continue;
    R.spend(1);
    State Next = S;
    if (!assumeConditions(Outcome, Next))
      continue;
    if (WhichOutcome && Callee.Outcomes.size() > 1)
      R.guess(Next, {WhichOutcome, Range::exactly(Index)});
    if (Outcome.Leaves != Exit::EndProcess) {
      applyEscapes(Outcome, Next);
      applyAllocations(Outcome, Next);
      applyOwnership(Outcome, Next);
      applyStores(Outcome, Next);
      applyHistory(Outcome, Next);
      applyProcess(Outcome, Next);
    }
    applyTrace(Outcome.Trace, Next);
    if (!HasResult)
      for (UncheckedResult Theirs : Outcome.Unchecked)
        Next.Unchecked.push_back({mapChain(Theirs.Call), Theirs.Failed});
    finish(Outcome, Next);
    if (Outcome.Leaves == Exit::Return)
      Returns.emplace_back(Out.size(), Outcome.LooksFailed);
    Out.push_back(std::move(Next));
  }
  // An empty stack is not certain after a callee that may well have filled it.
  if (S.Owned.Stack.empty() && any_of(Returns, [&](auto Return) {
        return Out[Return.first].current(Terms) != S.current(Terms);
      }))
    for (auto [Index, Failed] : Returns)
      if (!Failed && Out[Index].Owned == S.Owned)
        Out[Index].Past.Unknown.add(
            R.uncertainty(Heuristic::CalleeMayBind, Aspect::Current));
  // A wrapper that can fail to acquire forks the path as a CUDA call does.
  bool Acquires = any_of(Callee.Outcomes, [](const State &Outcome) {
    return !Outcome.Owned.Stack.empty() || !Outcome.Owned.Held.empty();
  });
  if (HasResult && Acquires && any_of(Returns, [&](auto Return) {
        return !(Out[Return.first].Owned == Out[Returns.front().first].Owned);
      }))
    for (auto [Index, Failed] : Returns)
      Out[Index].Unchecked.push_back({C.Chain, Failed});
}

void callSummary(FunctionAnalysis &R, const Call &C, ir::FunctionId Callee,
                 State &&S, States &Out) {
  const Summary &Theirs = R.E.summary(Callee);
  SummaryCall Applier(R, C, Callee, S);
  Applier.checkRequirements(S);
  Applier.applyCommonEscapes(S);
  Applier.applyCopies(S);
  if (Theirs.Outcomes.empty() && !Theirs.CutLoop) {
    leave(R, S, Exit::EndProcess, C.Chain);
    return Out.push_back(std::move(S));
  }
  size_t Before = Out.size();
  Applier.applyOutcomes(S, Out);
  if (!Theirs.CutLoop || Out.size() != Before)
    return;
  if (R.E.Graph.reachesCuda(Callee))
    return callUnfollowed(R, C, Theirs.CutLoop, std::move(S), Out);
  callOpaque(R, C, OpaqueCallee::Direct, std::move(S), Out);
}

State threadState(const State &S, const TermTable &Terms) {
  State Thread = S;
  Thread.Owned.Stack.clear();
  Thread.Owned.Base = NullTerm;
  Thread.Past.Unknown.remove(Aspect::Stack | Aspect::Current | Aspect::Device |
                             Aspect::Activation);
  Thread.Past.LastSet = NoChain;
  Thread.Past.PoppedOwn = false;
  // The thread may be given any of these.
  for (OwnedRef &H : Thread.Owned.Held)
    H.WasCurrent = true;
  erase_if(Thread.Owned.Held, [&](const OwnedRef &H) {
    return Terms[H.Handle].Is == Term::Created;
  });
  return Thread;
}

void spawnSummary(FunctionAnalysis &R, const Call &C, ir::FunctionId Callee,
                  State &S) {
  State Thread = threadState(S, R.Terms);
  SummaryCall(R, C, Callee, Thread).checkRequirements(Thread);
}

bool suppliesCallback(FunctionAnalysis &R, const Call &C, ir::FunctionId Callee,
                      const State &S) {
  Substitution Mapper(R, C, Callee, S);
  bool Supplies = false;
  for (TermId Input : R.E.summary(Callee).Callbacks) {
    TermId Ours = Mapper.map(Input);
    const Term &Target = R.Terms[Ours];
    Supplies |=
        Target.Is == Term::Function && R.E.Graph.reachesCuda(Target.Number);
    if (R.Terms.isInput(Ours))
      addUnique(R.Result.Callbacks, Ours);
  }
  return Supplies;
}

} // namespace cudactx::engine
