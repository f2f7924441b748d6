// Judges what a CUDA call demands of a path, or passes that on to the callers.

#include "engine/Uses.h"
#include "engine/Driver.h"
#include "engine/Limits.h"

using namespace llvm;

namespace cudactx::engine {

using api::Effect;

namespace {
class UseJudge {
public:
  UseJudge(Run &R, State &S, Use &Demand)
      : R(R), Terms(R.Terms), S(S), Demand(Demand),
        Api(*R.Events[Demand.Call].Api) {}

  void judge();

private:
  bool judgeLiveness();
  void judgeCurrent();
  void judgeRuntimeWork();
  void judgeSameContext();
  void judgeAfterRelease();
  void see(Sighting Seen);
  bool mayBeOutdated(const Fact &Condition) const;
  void passOn();

  Run &R;
  TermTable &Terms;
  State &S;
  Use &Demand;
  const api::Semantics &Api;
};
} // namespace

void UseJudge::see(Sighting Seen) {
  Seen.Route.Failure = Demand.Failure;
  R.see(std::move(Seen), S);
}

/// Uses that no caller could tell apart have the same class.
static unsigned classOf(const Use &Demand, const api::Semantics &Api) {
  if (Demand.Is != Use::Current)
    return Demand.Is;
  bool IsSpecial = Api.Does == Effect::AccessSymbol ||
                   Api.Does == Effect::Launch || Api.Does == Effect::Execute ||
                   Api.Does == Effect::SetDevice ||
                   Api.Does == Effect::PeerAccess;
  unsigned Does =
      Api.isRuntimeWork() && IsSpecial ? static_cast<unsigned>(Api.Does) : 0;
  return Demand.Is | Api.isRuntimeWork() << 4 | Does << 8 | Api.Library << 16;
}

/// Whether the fact is of a field that the path has set in what may be the same
/// object, as a part does that asks its owner whether the context still lives.
bool UseJudge::mayBeOutdated(const Fact &Condition) const {
  TermId Read = Terms.addressTested(Condition.Subject);
  return Terms[Read].Is == Term::Field && !S.Store.find(Read) &&
         any_of(S.Store.Cells, [&](Cell C) {
           return Terms[C.Address].Is == Term::Field &&
                  Terms[C.Address].Number == Terms[Read].Number;
         });
}

void UseJudge::passOn() {
  if (R.IsMain ||
      (R.Result.Uses.size() >= limits::Uses &&
       (Demand.Is == Use::Handle || R.Result.Uses.size() >= 2 * limits::Uses)))
    return;
  std::vector<OuterEffect> After;
  copy_if(S.Owned.Outer, std::back_inserter(After),
          [](const OuterEffect &Earlier) { return Earlier.ends(); });
  // Releases that the function's own references cover are no caller's concern.
  auto Covered = count_if(S.Owned.Held, [&](const Holding &H) {
    return Terms[H.Handle].Is == Term::Retained;
  });
  Demand.AfterRetain |= Covered || S.Past.ReleasedOwn;
  copy_if(Demand.After, std::back_inserter(After),
          [&](const OuterEffect &Ended) {
            return Ended.Is != OuterEffect::Release || Covered-- <= 0;
          });
  unsigned &Count =
      R.UseCounts[{classOf(Demand, Api), Demand.Subject, Demand.Other,
                   After.empty() ? NoEvent : After.back().Call}];
  if (Count >= limits::UseVariants)
    return;

  Demand.After = std::move(After);
  Demand.Excused |= S.Past.MayHaveContext;
  if (S.Route.Failure)
    Demand.Failure = S.Route.Failure;
  append_range(Demand.Conditions, S.Known.List);
  erase_if(Demand.Conditions,
           [&](const Fact &F) { return !Terms.isInput(F.Subject); });
  if (Demand.Conditions.size() > limits::Facts ||
      (!Demand.After.empty() && any_of(Demand.Conditions, [&](const Fact &F) {
        return mayBeOutdated(F);
      })))
    return;
  bool IsGeneral = Demand.Conditions.empty() && !Demand.Failure;
  Count = IsGeneral ? limits::UseVariants : Count + 1;
  R.Result.Uses.push_back(std::move(Demand));
}

/// Returns whether the subject is alive, for all that this function knows.
bool UseJudge::judgeLiveness() {
  std::optional<State> Later;
  if (!Demand.After.empty() && !Terms.isInput(Demand.Subject)) {
    Later = S;
    for (const OuterEffect &Ended : Demand.After)
      Driver(R, *Later, Driver::Preview).apply(Ended);
  }
  const Death *Found = (Later ? *Later : S).findDeath(Demand.Subject);
  if (!Found || S.rangeOf(Demand.Subject, Terms).isZero())
    return true;
  Death End = *Found;
  // The runtime brings a primary context back to life.
  if (Terms[End.Victim].Is == Term::Primary &&
      (Api.isRuntimeWork() || (Demand.AfterRetain && Demand.After.empty()) ||
       (R.Events.does(End.Cause, Effect::Reset) &&
        (Demand.AfterRetain || Demand.Is == Use::Handle))))
    return true;

  if (End.UnlessHeld) {
    Demand.Is = Use::AfterRelease;
    Demand.Other = End.UnlessHeld;
    Demand.Cause = End.Cause;
    passOn();
  } else {
    see({Sighting::UseAfterEnd, Demand.Call, End.Cause, NoEvent, End.Victim});
  }
  // Only the first of the uses that one fault breaks is of interest.
  erase_if(S.Dead, [&](const Death &D) { return D.Cause == End.Cause; });
  return false;
}

void UseJudge::judgeRuntimeWork() {
  const Term &Context = Terms[Demand.Subject];
  if (Context.Is != Term::Created) {
    EventId Retain = NoEvent;
    for (const Holding &H : S.Owned.Held)
      if (Terms.context(H.Handle) == Demand.Subject)
        Retain = H.Call;
    if (Terms.isInput(Demand.Subject) || Context.Is == Term::Primary)
      see({Sighting::RuntimeWorkElsewhere, Demand.Call, Retain, NoEvent,
           Demand.Subject});
    return;
  }
  // Each context has its own copy of a __device__ variable.
  EventId LostState = NoEvent;
  if (Api.Does == Effect::AccessSymbol || Api.Does == Effect::Launch)
    LostState = S.Past.SymbolAccess;
  if (Api.Does == Effect::AccessSymbol && !LostState)
    LostState = S.Past.KernelLaunch;
  see({Sighting::RuntimeWork, Demand.Call, Context.Origin, LostState,
       Demand.Subject});
}

void UseJudge::judgeCurrent() {
  if (Api.isRuntimeWork())
    judgeRuntimeWork();

  if (S.Owned.Stack.size() == 1 && !Terms[S.Owned.Base].isContext() &&
      !Demand.BringsContext && !R.E.scenario(R.Id) &&
      S.current(Terms) == Demand.Subject)
    for (EventId Link = R.Events[S.Owned.Stack.back().Call].Inner; Link;
         Link = R.Events[Link].Inner)
      R.E.Seen.ReliedOn.insert(R.Events[Link].Op);

  // After a failed acquisition the failure is the story, not the empty stack.
  bool NeedsContext = !Api.isRuntimeWork() || Api.Does == Effect::Execute;
  if (Demand.Subject == NullTerm && NeedsContext && !Demand.Excused &&
      none_of(S.Attempts, [](Attempt A) { return A.Failed; })) {
    Sighting Empty{Sighting::EmptyStack, Demand.Call};
    for (const Holding &H : S.Owned.Held)
      if (Terms[H.Handle].Is == Term::Retained)
        Empty.Cause = H.Call;
    if (S.Past.PoppedOwn)
      Empty.Flags |= Sighting::AfterOwn;
    see(Empty);
  }
}

void UseJudge::judgeSameContext() {
  TermId Home = Terms.unary(Term::Home, Demand.Subject);
  if (!Home || !Demand.Other || Home == Demand.Other)
    return;
  if (Terms[Home].isContext() && Terms[Demand.Other].isContext()) {
    if (Terms.areDistinct(Home, Demand.Other) && !S.findDeath(Demand.Subject))
      see({Sighting::WrongContext, Demand.Call, Terms[Demand.Subject].Origin,
           NoEvent, Demand.Subject, Demand.Other});
  } else if (Terms.isInput(Home) || Terms.isInput(Demand.Other)) {
    passOn();
  }
}

void UseJudge::judgeAfterRelease() {
  if (Driver(R, S).holdsPrimary(Demand.Other))
    return;
  if (R.IsMain)
    see({Sighting::UseAfterEnd, Demand.Call, Demand.Cause, NoEvent,
         Demand.Subject});
  passOn();
}

void UseJudge::judge() {
  if (Demand.Is == Use::SameContext)
    return judgeSameContext();
  if (Demand.Is == Use::AfterRelease)
    return judgeAfterRelease();
  if (!judgeLiveness())
    return;
  bool GoesOn = Demand.Is == Use::Current ? Api.Does != Effect::Free
                                          : Api.Does == Effect::Push ||
                                                Api.Does == Effect::SetCurrent;
  if (S.ResetUnderHolder && !S.Owned.Held.empty() && GoesOn)
    see({Sighting::ResetUnderHolder, std::exchange(S.ResetUnderHolder, NoEvent),
         S.Owned.Held.back().Call, Demand.Call});
  if (Demand.Is == Use::Current)
    judgeCurrent();
  if (Terms.isInput(Demand.Subject) &&
      Terms[Demand.Subject].Is != Term::Primary)
    passOn();
}

void judgeUse(Run &R, State &S, Use Demand) {
  Demand.Subject = R.Terms.context(Demand.Subject);
  Demand.Other = R.Terms.context(Demand.Other);
  if (Demand.Subject)
    UseJudge(R, S, Demand).judge();
}

} // namespace cudactx::engine
