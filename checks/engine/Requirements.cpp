// Checks what a CUDA call requires of a path, or passes that on to the callers.

#include "engine/Requirements.h"
#include "engine/Driver.h"

using namespace llvm;

namespace cudactx::engine {

using api::Effect;

/// The conditions under which one kind of requirement is kept in a summary.
constexpr size_t MaxVariants = 3;
/// In place of that count: it is kept under no condition, which covers all.
constexpr size_t Unconditional = SIZE_MAX;

namespace {
class RequirementChecker {
public:
  RequirementChecker(FunctionAnalysis &R, State &S, Requirement &Required)
      : R(R), Terms(R.Terms), S(S), Required(Required),
        Api(*R.Chains[Required.Call].Api) {}

  void check();

private:
  bool checkLiveness();
  void checkSwap();
  void checkCurrent();
  void noteRuntimeWork();
  void checkSameContext();
  void checkAfterRelease();
  template <typename Kind>
  void record(Kind Found, const Uncertainty *Unsure = nullptr);
  void passOn();

  FunctionAnalysis &R;
  TermTable &Terms;
  State &S;
  Requirement &Required;
  const api::Semantics &Api;
};
} // namespace

template <typename Kind>
void RequirementChecker::record(Kind Found, const Uncertainty *Unsure) {
  Witness Path = R.witness(S);
  Path.Trace.addFailure(Required.Failure);
  R.record(Found, Path, Unsure);
}

/// Whether the call may change something that each context has for itself.
static bool changesState(const api::Semantics &Api) {
  return Api.has(api::SetsLimit) || Api.has(api::RegistersHostMemory) ||
         Api.has(api::LocatesSymbol) ||
         (Api.Does == Effect::AccessSymbol && !Api.has(api::ReadsSymbol)) ||
         (Api.Does == Effect::Launch && Api.isRuntimeWork());
}

/// Requirements that no caller could tell apart have the same class.
static unsigned classOf(const Requirement &Required,
                        const api::Semantics &Api) {
  if (Required.Is != Requirement::Current)
    return 0;
  bool IsSpecial = Api.Does == Effect::AccessSymbol ||
                   Api.Does == Effect::Launch || Api.Does == Effect::Execute ||
                   Api.Does == Effect::SetDevice ||
                   Api.Does == Effect::PeerAccess || Api.destroysPlan();
  // A probe may turn out to require nothing, so it cannot stand for others.
  if (Api.Does == Effect::Probe || Api.Does == Effect::Parse)
    return static_cast<unsigned>(Api.Does) << 4;
  unsigned Does =
      Api.isRuntimeWork() && IsSpecial ? static_cast<unsigned>(Api.Does) : 0;
  bool OnlyExpects = Api.Needs == api::Need::Expected;
  bool IsSwapped = Required.SwappedBy.value_or(NoChain);
  unsigned State = Api.has(api::SetsLimit) |
                   Api.has(api::RegistersHostMemory) << 1 |
                   Api.has(api::ReadsSymbol) << 2;
  return Api.isRuntimeWork() | OnlyExpects << 1 | IsSwapped << 2 | Does << 4 |
         Api.Library << 12 | State << 20;
}

/// Whether the fact is about a field that the path has set through another
/// pointer, which may alias. A member that asks its owner is the usual case.
static bool mayBeOutdated(const Fact &Condition, const State &S,
                          const TermTable &Terms) {
  TermId Read = Terms.addressTested(Condition.Subject);
  return Terms[Read].Is == Term::Field && !S.Store.find(Read) &&
         any_of(S.Store.Cells, [&](Cell C) {
           return Terms[C.Address].Is == Term::Field &&
                  Terms[C.Address].Number == Terms[Read].Number;
         });
}

/// The kinds that only some programs have do not take the others' room.
static bool hasRoom(const FunctionAnalysis &R, const Requirement &Required) {
  if (!Required.isAboutContext())
    return R.Result.Requirements.size() - R.ContextRequirements <
           R.Max.Requirements;
  // Those about handles are the most numerous, and the least often broken.
  return R.ContextRequirements <
         (Required.Is == Requirement::Handle ? 1 : 2) * R.Max.Requirements;
}

void passToCallers(FunctionAnalysis &R, const State &S, Requirement Required,
                   unsigned Class) {
  ChainId Earlier =
      Required.After.empty() ? NoChain : Required.After.back().Call;
  size_t &Count = R.RequirementCounts[{
      Required.Is | Class << 4, Required.Subject, Required.Other,
      Required.Is == Requirement::Usable ? Required.Cause : Earlier}];
  if (Count == Unconditional)
    return;
  if (Count == MaxVariants || !hasRoom(R, Required)) {
    if (Required.isAboutContext())
      return R.dropRequirement(Required.Subject);
    if (!Count)
      doubt(R.Result.MissesDeviceWork, R.reach(Limit::Requirements));
    return;
  }

  Required.MayHaveContext = S.mayHaveContext(R.Terms, Required.MayHaveContext);
  Required.Unknown.join(R.witness(S).Unknown,
                        /*Except=*/Aspect::Device);
  if (!Required.Failure)
    Required.Failure = S.Trace.Failure;
  append_range(Required.Conditions, S.Known.List);
  erase_if(Required.Conditions,
           [&](const Fact &F) { return !R.Terms.isInput(F.Subject); });
  if (Required.Conditions.size() > R.Max.Facts ||
      (!Required.After.empty() &&
       any_of(Required.Conditions,
              [&](const Fact &F) { return mayBeOutdated(F, S, R.Terms); })))
    return;
  bool IsGeneral = Required.Conditions.empty() && !Required.Failure;
  Count = IsGeneral ? Unconditional : Count + 1;
  R.ContextRequirements += Required.isAboutContext();
  R.Result.Requirements.push_back(std::move(Required));
}

void RequirementChecker::passOn() {
  if (R.IsMain)
    return;
  std::vector<CallerEffect> After;
  copy_if(S.Owned.CallerEffects, std::back_inserter(After),
          [](const CallerEffect &Earlier) { return Earlier.ends(); });
  // Releases that the function's own references cover are no caller's concern.
  auto Covered = count_if(S.Owned.Held, [&](const OwnedRef &H) {
    return Terms[H.Handle].Is == Term::Retained;
  });
  Required.AfterRetain |= Covered || S.Past.ReleasedOwn;
  copy_if(Required.After, std::back_inserter(After),
          [&](const CallerEffect &Ended) {
            return Ended.Is != CallerEffect::Release || Covered-- <= 0;
          });
  Required.After = std::move(After);
  unsigned Class = classOf(Required, Api);
  passToCallers(R, S, std::move(Required), Class);
}

/// Returns whether the subject is alive, for all that this function knows.
bool RequirementChecker::checkLiveness() {
  std::optional<State> Later;
  if (!Required.After.empty() && !Terms.isInput(Required.Subject)) {
    Later = S;
    for (const CallerEffect &Ended : Required.After)
      Driver(R, *Later, Driver::Preview).apply(Ended);
  }
  const Invalidation *Found =
      (Later ? *Later : S).findInvalidation(Required.Subject);
  if (!Found || S.rangeOf(Required.Subject, Terms).isZero())
    return true;
  Invalidation End = *Found;
  // The runtime brings a primary context back to life.
  if (Terms[End.Victim].Is == Term::Primary &&
      (Api.isRuntimeWork() ||
       (Required.AfterRetain && Required.After.empty()) ||
       (R.Chains.does(End.Cause, Effect::Reset) &&
        (Required.AfterRetain || Required.Is == Requirement::Handle))))
    return true;

  if (Later && S.Broke && R.Chains.site(End.Cause) == R.Chains.site(S.Broke))
    return false;
  if (Later && !Required.Failure)
    S.Broke = End.Cause;
  if (End.UnlessHeld) {
    Required.Is = Requirement::AfterRelease;
    Required.Other = End.UnlessHeld;
    Required.Cause = End.Cause;
    passOn();
  } else {
    record(UseAfterEnd{Required.Call, End.Cause, End.Victim});
  }
  S.forgetInvalidations(End.Cause);
  return false;
}

void RequirementChecker::noteRuntimeWork() {
  const Term &Context = Terms[Required.Subject];
  if (Context.Is != Term::Created) {
    ChainId Retain = NoChain;
    for (const OwnedRef &H : S.Owned.Held)
      if (Terms.context(H.Handle) == Required.Subject)
        Retain = H.Call;
    if (Terms.isInput(Required.Subject) || Context.Is == Term::Primary)
      record(RuntimeWork{Required.Call, Required.Subject, Retain, NoChain});
    return;
  }
  // Each context has its own copy of a __device__ variable.
  ChainId LostState = NoChain;
  if (Api.Does == Effect::AccessSymbol || Api.Does == Effect::Launch)
    LostState = S.Past.SymbolAccess;
  if (Api.Does == Effect::AccessSymbol && !LostState)
    LostState = S.Past.KernelLaunch;
  record(
      RuntimeWork{Required.Call, Required.Subject, Context.Origin, LostState});
}

void RequirementChecker::checkSwap() {
  if (!Required.SwappedBy)
    Required.SwappedBy = S.Swap.find(S.Owned.Stack.size());
  // A plan's destroy and a selection want the primary context themselves.
  if (ChainId Destroy = Required.SwappedBy.value_or(NoChain);
      Destroy && !Api.destroysPlan() && Api.Does != Effect::SetDevice)
    record(SwappedContext{Destroy, Required.Call, Required.Subject});
}

void RequirementChecker::checkCurrent() {
  Term::Kind Context = Terms[Required.Subject].Is;
  checkSwap();
  if (R.E.Graph.createsOrResets() && changesState(Api))
    record(StateChange{Required.Call, Required.Subject});
  if (Api.isRuntimeWork())
    noteRuntimeWork();
  else if (Required.Subject != NullTerm && Context != Term::EntryStack &&
           Context != Term::Bound && !Required.BringsContext)
    record(CoveredWork{Required.Call});
  if (Api.Needs == api::Need::Expected)
    return;

  if (S.Owned.Stack.size() == 1 && !Terms[S.Owned.Base].isContext() &&
      !Required.BringsContext && !R.E.scenario(R.Id) &&
      S.current(Terms) == Required.Subject)
    for (ChainId Link = R.Chains[S.Owned.Stack.back().Call].Inner; Link;
         Link = R.Chains[Link].Inner)
      R.Found.ReliedOn.insert(R.Chains[Link].Op);

  bool NeedsContext = !Api.isRuntimeWork() || Api.Does == Effect::Execute;
  if (Context == Term::EntryStack && !Api.isRuntimeWork() &&
      Api.Does != Effect::Probe && !Required.BringsContext &&
      !S.Trace.Failure && !R.E.scenario(R.Id))
    if (ChainId Retain = S.findUnusedRetain(Terms))
      record(UnusedRetain{Required.Call, Retain},
             S.mayHaveContext(Terms, Required.MayHaveContext));
  // After a failed acquisition the empty stack is only a consequence.
  if (Required.Subject != NullTerm || !NeedsContext ||
      any_of(S.Unchecked, [](UncheckedResult A) { return A.Failed; }))
    return;
  ChainId Retain = NoChain;
  for (const OwnedRef &H : S.Owned.Held)
    if (Terms[H.Handle].Is == Term::Retained)
      Retain = H.Call;
  record(EmptyStack{Required.Call, Retain, S.Past.PoppedOwn},
         S.mayHaveContext(Terms, Required.MayHaveContext));
}

void RequirementChecker::checkSameContext() {
  TermId Home = Terms.unary(Term::Home, Required.Subject);
  TermId Context = Terms.owner(Required.Other);
  if (!Home || !Context || Home == Context)
    return;
  if (Terms[Home].isContext() && Terms[Context].isContext()) {
    const Uncertainty *Unsure = nullptr;
    if (Terms[Home].Is == Term::Primary && Terms[Context].Is == Term::Primary) {
      Unsure = Required.Unknown.find(Aspect::Device);
      doubt(Unsure, R.whyOnUnknownDevice(Terms[Required.Subject].Origin));
    }
    if (Terms.areDistinct(Home, Context) &&
        !S.findInvalidation(Required.Subject))
      record(WrongContext{Required.Call, Required.Subject, Context}, Unsure);
  } else if (Terms.isInput(Home) || Terms.isInput(Context)) {
    passOn();
  }
}

void RequirementChecker::checkAfterRelease() {
  if (Driver(R, S).holdsPrimary(Required.Other))
    return;
  if (R.IsMain)
    record(UseAfterEnd{Required.Call, Required.Cause, Required.Subject});
  passOn();
}

void RequirementChecker::check() {
  // A call that is not known to need a context is not known to mind a dead one.
  if (Required.Is == Requirement::Current && Api.Needs == api::Need::Expected) {
    checkCurrent();
    if (Terms[Required.Subject].Is == Term::EntryStack)
      passOn();
    return;
  }
  if (Required.Is == Requirement::SameContext)
    return checkSameContext();
  if (Required.Is == Requirement::AfterRelease)
    return checkAfterRelease();
  if (!checkLiveness())
    return;
  bool GoesOn =
      Required.Is == Requirement::Current
          ? Api.Does != Effect::Free
          : Api.Does == Effect::Push || Api.Does == Effect::SetCurrent;
  if (S.ResetUnderHolder && !S.Owned.Held.empty() && GoesOn)
    record(ResetUnderHolder{std::exchange(S.ResetUnderHolder, NoChain),
                            S.Owned.Held.back().Call, Required.Call});
  if (Required.Is == Requirement::Current)
    checkCurrent();
  if (Terms.isInput(Required.Subject) &&
      Terms[Required.Subject].Is != Term::Primary)
    passOn();
}

void checkRequirement(FunctionAnalysis &R, State &S, Requirement Required) {
  Required.Subject = R.Terms.context(Required.Subject);
  Required.Other = R.Terms.context(Required.Other);
  if (!Required.Subject)
    return;
  switch (Required.Is) {
  case Requirement::SameDevice:
    return checkSameDevice(R, S, std::move(Required));
  case Requirement::OnDevice:
    return checkOnDevice(R, S, std::move(Required));
  case Requirement::Usable:
    return checkUsable(R, S, std::move(Required));
  case Requirement::Callback:
    return checkCallback(R, S, std::move(Required));
  default:
    return RequirementChecker(R, S, Required).check();
  }
}

} // namespace cudactx::engine
