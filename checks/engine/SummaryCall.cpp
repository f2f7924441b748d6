// Executes a call by replaying the callee's summary.

#include "engine/Call.h"
#include "engine/Driver.h"
#include "engine/Limits.h"
#include "engine/Requirements.h"
#include "engine/Substitution.h"

using namespace llvm;

namespace cudactx::engine {

namespace {
class SummaryCall : public Substitution {
public:
  using Substitution::Substitution;

  void checkRequirements(State &S);
  void applyOutcomes(const State &S, States &Out);

private:
  template <typename T> T mapObligation(T Owed);
  bool assumeConditions(const State &Outcome, State &S);
  void applyOwnership(const State &Outcome, State &S);
  void applyStores(const State &Outcome, State &S);
  void applyHistory(const State &Outcome, State &S);
  void finish(const State &Outcome, State &S);
};
} // namespace

template <typename T> T SummaryCall::mapObligation(T Owed) {
  Owed.Handle = map(Owed.Handle);
  Owed.Call = mapChain(Owed.Call);
  Owed.Worked = false;
  return Owed;
}

void SummaryCall::checkRequirements(State &S) {
  R.spend(Callee.Requirements.size());
  for (const Requirement &Theirs : Callee.Requirements) {
    Requirement Ours{Theirs.Is, NoChain, map(Theirs.Subject)};
    // A null handle is refused, so what was current stays so.
    bool IsRefused = Ours.Subject == NullTerm && Theirs.Subject != NullTerm &&
                     Terms[Theirs.Subject].Is != Term::EntryStack;
    if (!Ours.Subject || IsRefused || !mayHold(Theirs.Conditions) ||
        (S.Past.SawUnknownCall && any_of(Theirs.Conditions, [&](const Fact &F) {
           return mayBeCleared(F);
         })))
      continue;
    Ours.Call = mapChain(Theirs.Call);
    Ours.Other = map(Theirs.Other);
    Ours.Cause = mapChain(Theirs.Cause);
    Ours.Failure = mapChain(Theirs.Failure);
    Ours.Excused = Theirs.Excused;
    Ours.AfterRetain = Theirs.AfterRetain;
    Ours.BringsContext = Terms[Theirs.Subject].Is != Term::EntryStack &&
                         Terms[Theirs.Subject].Is != Term::Bound;
    for (const Fact &F : Theirs.Conditions)
      if (!F.Values.covers(Before.rangeOf(map(F.Subject), Terms)))
        Ours.Conditions.push_back({map(F.Subject), F.Values});
    for (const CallerEffect &Ended : Theirs.After)
      Ours.After.push_back(map(Ended));
    checkRequirement(R, S, std::move(Ours));
  }
}

bool SummaryCall::assumeConditions(const State &Outcome, State &S) {
  if (!S.Trace.Failure)
    S.Trace.Failure = mapChain(Outcome.Trace.Failure);
  if (const api::Semantics *Failed = R.Chains[Outcome.Trace.Failure].Api;
      (Failed && isCleanup(Failed->Does)) || isUsersChoice(Outcome))
    S.Owned.doubtAll();
  return all_of(Outcome.Known.List, [&](const Fact &F) {
    return S.assume(map(F.Subject), F.Values, Terms);
  });
}

/// What the callee holds is new, so it cannot be what its outer effects undo;
/// replaying it first keeps a count from touching zero on the way.
void SummaryCall::applyOwnership(const State &Outcome, State &S) {
  Driver Cuda(R, S, Driver::Replay);
  if (Outcome.Past.DidWork)
    Cuda.noteWork();
  if (Outcome.Past.LostTrack)
    S.Owned.doubtAll();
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
      Cuda.acquire(Ours);
      // Nor is it what an outer release undoes: the older references are.
      if (Retains && !Outcome.Owned.CallerEffects.empty())
        std::rotate(S.Owned.Held.begin(), S.Owned.Held.end() - 1,
                    S.Owned.Held.end());
    }
  };
  Acquire(/*Retains=*/true);
  for (CallerEffect Effect : Outcome.Owned.CallerEffects) {
    Effect.Disputed &= Outcome.LooksFailed;
    // A callee that pops and then pushes swaps whatever is there.
    Effect.Excused |=
        hangsOnUnsetFlag(Effect, S) ||
        (Effect.Is == CallerEffect::Pop && !Outcome.Owned.Stack.empty());
    Cuda.apply(map(Effect));
  }
  Acquire(/*Retains=*/false);
  for (const StackEntry &Theirs : Outcome.Owned.Stack)
    Cuda.push({mapObligation<Obligation>(Theirs)});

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
  for (TermId Resource : Outcome.Freed) {
    TermId Ours = map(Resource);
    if (Terms[Ours].Is == Term::Resource ||
        (Terms.isInput(Ours) && S.Freed.size() < limits::Escapes))
      addUnique(S.Freed, Ours);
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
      R.store(S, map(Theirs.Address), map(Theirs.Value), C.Chain);
}

void SummaryCall::applyHistory(const State &Outcome, State &S) {
  History Theirs = Outcome.Past;
  Theirs.SymbolAccess = mapChain(Theirs.SymbolAccess);
  Theirs.KernelLaunch = mapChain(Theirs.KernelLaunch);
  Theirs.PoppedOwn = Theirs.ReleasedOwn = Theirs.PushedNull = false;
  Theirs.MayHaveContext &= Before.Owned.Stack.empty() ||
                           Theirs.SawIndirectCall ||
                           !Outcome.Owned.CallerEffects.empty();
  if (Terms[Before.current(Terms)].Is == Term::Created) {
    Theirs.RuntimeHoldsPrimary = false;
    Theirs.SymbolAccess = Theirs.KernelLaunch = NoChain;
  }
  S.Past.include(Theirs);
}

void SummaryCall::finish(const State &Outcome, State &S) {
  if (Outcome.Leaves == Exit::Return)
    return C.setResult(R, S, map(Outcome.Store.find(Callee.ResultCell)));
  S.Fatal = mapChain(Outcome.Fatal);
  S.Trace.Exception = mapChain(Outcome.Trace.Exception);
  leave(R, S, Outcome.Leaves, mapChain(Outcome.Trace.Thrown));
}

void SummaryCall::applyOutcomes(const State &S, States &Out) {
  bool HasResult = Body.Result != ir::Function::ResultKind::Void &&
                   Body.Result != ir::Function::ResultKind::Object;
  SmallVector<std::pair<size_t, bool>, 4> Returns;
  for (const State &Outcome : Callee.Outcomes) {
    if (!mayHold(Outcome.Known.List) ||
        (Outcome.LooksFailed && C.Op.has(ir::Op::Succeeds)))
      continue;
    R.spend(1);
    State Next = S;
    if (!assumeConditions(Outcome, Next))
      continue;
    if (Outcome.Leaves != Exit::EndProcess) {
      if (endsUnknownCount(Outcome))
        Next.Owned.doubtAll();
      else
        applyOwnership(Outcome, Next);
      applyStores(Outcome, Next);
      applyHistory(Outcome, Next);
    }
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
      Out[Index].Past.MayHaveContext |= !Failed && Out[Index].Owned == S.Owned;
  // A wrapper that can fail to acquire is an attempt like a CUDA call.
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
  for (TermId Input : Theirs.Escapes)
    R.escape(S, Applier.map(Input));
  for (TermId Input : Theirs.Frees)
    if (TermId Ours = Applier.map(Input); R.Terms.isInput(Ours))
      addUnique(R.Result.Frees, Ours);
  size_t Before = Out.size();
  Applier.applyOutcomes(S, Out);
  if (Theirs.IsPartial && Out.size() == Before)
    callOpaque(R, C,
               R.E.Graph.reachesCuda(Callee) ? OpaqueCall::GivenUp
                                             : OpaqueCall::Direct,
               std::move(S), Out);
}

void spawnSummary(FunctionAnalysis &R, const Call &C, ir::FunctionId Callee,
                  State &S) {
  State Thread = S;
  Thread.Owned.Stack.clear();
  Thread.Owned.Base = NullTerm;
  Thread.Past.MayHaveContext = Thread.Past.PoppedOwn = false;
  erase_if(Thread.Owned.Held, [&](const OwnedRef &H) {
    return R.Terms[H.Handle].Is == Term::Created;
  });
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
    if (R.Terms.isInput(Ours) && R.Result.Callbacks.size() < limits::Escapes)
      addUnique(R.Result.Callbacks, Ours);
  }
  return Supplies;
}

} // namespace cudactx::engine
