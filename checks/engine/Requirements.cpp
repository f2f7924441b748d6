// Judges what a CUDA call demands of a path, or passes that on to the callers.

#include "engine/Requirements.h"
#include "engine/Driver.h"
#include "engine/Limits.h"

using namespace llvm;

namespace cudactx::engine {

using api::Effect;

namespace {
class RequirementChecker {
public:
  RequirementChecker(FunctionAnalysis &R, State &S, Requirement &Required)
      : R(R), Terms(R.Terms), S(S), Required(Required),
        Api(*R.Chains[Required.Call].Api) {}

  void judge();

private:
  bool judgeLiveness();
  void judgeCurrent();
  void judgeRuntimeWork();
  void judgeSameContext();
  void judgeAfterRelease();
  void see(Issue Seen);
  bool mayBeOutdated(const Fact &Condition) const;
  void passOn();

  FunctionAnalysis &R;
  TermTable &Terms;
  State &S;
  Requirement &Required;
  const api::Semantics &Api;
};
} // namespace

void RequirementChecker::see(Issue Seen) {
  Seen.Trace.Failure = Required.Failure;
  R.see(std::move(Seen), S);
}

/// Uses that no caller could tell apart have the same class.
static unsigned classOf(const Requirement &Required,
                        const api::Semantics &Api) {
  if (Required.Is != Requirement::Current)
    return Required.Is;
  bool IsSpecial = Api.Does == Effect::AccessSymbol ||
                   Api.Does == Effect::Launch || Api.Does == Effect::Execute ||
                   Api.Does == Effect::SetDevice ||
                   Api.Does == Effect::PeerAccess;
  unsigned Does =
      Api.isRuntimeWork() && IsSpecial ? static_cast<unsigned>(Api.Does) : 0;
  return Required.Is | Api.isRuntimeWork() << 4 | Does << 8 | Api.Library << 16;
}

/// Whether the fact is of a field that the path has set in what may be the same
/// object, as a part does that asks its owner whether the context still lives.
bool RequirementChecker::mayBeOutdated(const Fact &Condition) const {
  TermId Read = Terms.addressTested(Condition.Subject);
  return Terms[Read].Is == Term::Field && !S.Store.find(Read) &&
         any_of(S.Store.Cells, [&](Cell C) {
           return Terms[C.Address].Is == Term::Field &&
                  Terms[C.Address].Number == Terms[Read].Number;
         });
}

void RequirementChecker::passOn() {
  if (R.IsMain || (R.Result.Requirements.size() >= limits::Requirements &&
                   (Required.Is == Requirement::Handle ||
                    R.Result.Requirements.size() >= 2 * limits::Requirements)))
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
  unsigned &Count = R.RequirementCounts[{
      classOf(Required, Api), Required.Subject, Required.Other,
      After.empty() ? NoChain : After.back().Call}];
  if (Count >= limits::RequirementVariants)
    return;

  Required.After = std::move(After);
  Required.Excused |= S.Past.MayHaveContext;
  if (S.Trace.Failure)
    Required.Failure = S.Trace.Failure;
  append_range(Required.Conditions, S.Known.List);
  erase_if(Required.Conditions,
           [&](const Fact &F) { return !Terms.isInput(F.Subject); });
  if (Required.Conditions.size() > limits::Facts ||
      (!Required.After.empty() &&
       any_of(Required.Conditions,
              [&](const Fact &F) { return mayBeOutdated(F); })))
    return;
  bool IsGeneral = Required.Conditions.empty() && !Required.Failure;
  Count = IsGeneral ? limits::RequirementVariants : Count + 1;
  R.Result.Requirements.push_back(std::move(Required));
}

/// Returns whether the subject is alive, for all that this function knows.
bool RequirementChecker::judgeLiveness() {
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

  if (End.UnlessHeld) {
    Required.Is = Requirement::AfterRelease;
    Required.Other = End.UnlessHeld;
    Required.Cause = End.Cause;
    passOn();
  } else {
    see({Issue::UseAfterEnd, Required.Call, End.Cause, NoChain, End.Victim});
  }
  // Only the first of the uses that one fault breaks is of interest.
  erase_if(S.Invalidated,
           [&](const Invalidation &D) { return D.Cause == End.Cause; });
  return false;
}

void RequirementChecker::judgeRuntimeWork() {
  const Term &Context = Terms[Required.Subject];
  if (Context.Is != Term::Created) {
    ChainId Retain = NoChain;
    for (const OwnedRef &H : S.Owned.Held)
      if (Terms.context(H.Handle) == Required.Subject)
        Retain = H.Call;
    if (Terms.isInput(Required.Subject) || Context.Is == Term::Primary)
      see({Issue::RuntimeWorkElsewhere, Required.Call, Retain, NoChain,
           Required.Subject});
    return;
  }
  // Each context has its own copy of a __device__ variable.
  ChainId LostState = NoChain;
  if (Api.Does == Effect::AccessSymbol || Api.Does == Effect::Launch)
    LostState = S.Past.SymbolAccess;
  if (Api.Does == Effect::AccessSymbol && !LostState)
    LostState = S.Past.KernelLaunch;
  see({Issue::RuntimeWork, Required.Call, Context.Origin, LostState,
       Required.Subject});
}

void RequirementChecker::judgeCurrent() {
  if (Api.isRuntimeWork())
    judgeRuntimeWork();

  if (S.Owned.Stack.size() == 1 && !Terms[S.Owned.Base].isContext() &&
      !Required.BringsContext && !R.E.scenario(R.Id) &&
      S.current(Terms) == Required.Subject)
    for (ChainId Link = R.Chains[S.Owned.Stack.back().Call].Inner; Link;
         Link = R.Chains[Link].Inner)
      R.E.Seen.ReliedOn.insert(R.Chains[Link].Op);

  // After a failed acquisition the failure is the story, not the empty stack.
  bool NeedsContext = !Api.isRuntimeWork() || Api.Does == Effect::Execute;
  if (Required.Subject == NullTerm && NeedsContext && !Required.Excused &&
      none_of(S.Unchecked, [](UncheckedResult A) { return A.Failed; })) {
    Issue Empty{Issue::EmptyStack, Required.Call};
    for (const OwnedRef &H : S.Owned.Held)
      if (Terms[H.Handle].Is == Term::Retained)
        Empty.Cause = H.Call;
    if (S.Past.PoppedOwn)
      Empty.Flags |= Issue::AfterOwn;
    see(Empty);
  }
}

void RequirementChecker::judgeSameContext() {
  TermId Home = Terms.unary(Term::Home, Required.Subject);
  if (!Home || !Required.Other || Home == Required.Other)
    return;
  if (Terms[Home].isContext() && Terms[Required.Other].isContext()) {
    if (Terms.areDistinct(Home, Required.Other) &&
        !S.findInvalidation(Required.Subject))
      see({Issue::WrongContext, Required.Call, Terms[Required.Subject].Origin,
           NoChain, Required.Subject, Required.Other});
  } else if (Terms.isInput(Home) || Terms.isInput(Required.Other)) {
    passOn();
  }
}

void RequirementChecker::judgeAfterRelease() {
  if (Driver(R, S).holdsPrimary(Required.Other))
    return;
  if (R.IsMain)
    see({Issue::UseAfterEnd, Required.Call, Required.Cause, NoChain,
         Required.Subject});
  passOn();
}

void RequirementChecker::judge() {
  if (Required.Is == Requirement::SameContext)
    return judgeSameContext();
  if (Required.Is == Requirement::AfterRelease)
    return judgeAfterRelease();
  if (!judgeLiveness())
    return;
  bool GoesOn =
      Required.Is == Requirement::Current
          ? Api.Does != Effect::Free
          : Api.Does == Effect::Push || Api.Does == Effect::SetCurrent;
  if (S.ResetUnderHolder && !S.Owned.Held.empty() && GoesOn)
    see({Issue::ResetUnderHolder, std::exchange(S.ResetUnderHolder, NoChain),
         S.Owned.Held.back().Call, Required.Call});
  if (Required.Is == Requirement::Current)
    judgeCurrent();
  if (Terms.isInput(Required.Subject) &&
      Terms[Required.Subject].Is != Term::Primary)
    passOn();
}

void checkRequirement(FunctionAnalysis &R, State &S, Requirement Required) {
  Required.Subject = R.Terms.context(Required.Subject);
  Required.Other = R.Terms.context(Required.Other);
  if (Required.Subject)
    RequirementChecker(R, S, Required).judge();
}

} // namespace cudactx::engine
