// retain-release and context-leak: references and contexts that are never given
// back.

#include "engine/Names.h"
#include "rules/Inquiry.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

using Role = ir::Function::Role;

namespace {
class LeakRule {
public:
  explicit LeakRule(Inquiry &Q) : Q(Q), Terms(Q.Terms) {}
  void check();

private:
  bool isCreated(const Sighting &Seen) const {
    return Terms[Seen.Subject].Is == Term::Created;
  }
  bool canUndo(const Summary &S, const Sighting &Leak) const {
    return S.hasOuter(isCreated(Leak) ? OuterEffect::Destroy
                                      : OuterEffect::Release) ||
           (isCreated(Leak) && S.hasOuter(OuterEffect::Detach));
  }
  Draft &warnLeak(const Sighting &Leak, const Twine &When);
  bool goesWithResult(const Sighting &Leak) const;
  void reportLost(const Sighting &Lost);
  void checkObjectLeak(const Sighting &Left, const Scenario &Plan);
  void checkStructLeak(const Sighting &Left);
  void checkLeft(const Sighting &Left);

  Inquiry &Q;
  const TermTable &Terms;
};
} // namespace

Draft &LeakRule::warnLeak(const Sighting &Leak, const Twine &When) {
  EventId Call = Q.outermost(Leak.At);
  Draft &D =
      isCreated(Leak)
          ? Q.warn(Check::ContextLeak, Call,
                   Q.named("context", Leak.At) + " created here is " + When)
          : Q.warn(Check::RetainRelease, Call,
                   Q.named("primary context", Leak.At) + " retained here is " +
                       When);
  if (Call != Q.written(Call))
    D.note(Q.written(Call), Q.callName(Call) + " is called here");
  D.YieldsToCallee = true;
  if (Leak.has(Sighting::Repeated))
    D.Root = Q.Events.site(Leak.At);
  // The callee's exit that skips the pop is the one that skips the destroy.
  if (isCreated(Leak) && Leak.Route.Failure &&
      Q.Events[Q.written(Call)].In != Leak.In)
    D.yieldsTo(Check::PushPop, Q.written(Call));
  return D;
}

/// A reference needs no handle, so a result that can release may have it.
bool LeakRule::goesWithResult(const Sighting &Leak) const {
  return !isCreated(Leak) && !Leak.Route.Thrown && !Leak.Route.Failure &&
         !Leak.Cause &&
         Q.anyOf(Q.members(Q.E.Program[Leak.In]->ResultRecord),
                 [&](const Summary &S) { return canUndo(S, Leak); });
}

void LeakRule::reportLost(const Sighting &Lost) {
  const Scenario *Plan = Q.E.scenario(Lost.In);
  const char *Undone = isCreated(Lost) ? "destroyed" : "released";
  // Calling an initialiser twice is the caller's mistake, and calling another
  // method twice is not; nor is it where the method tries to allow for that.
  if (Plan && (Plan->Is == Scenario::Repeat || Plan->Is == Scenario::Method) &&
      (Lost.has(Sighting::Repeated) || Lost.Other) &&
      soundsLikeSetUp(Q.E.Program[Plan->Middle]->Name) &&
      !canUndo(Q.E.summary(Plan->Middle), Lost))
    return;
  if (Lost.has(Sighting::Repeated)) {
    // A method that gives back one reference pairs with each call of this one.
    if (Plan && Plan->Middle != ir::NoFunction &&
        any_of(Q.members(Plan->Record), [&](ir::FunctionId F) {
          return F != Plan->Middle && Q.isRoot(F) &&
                 Q.E.Program[F]->Is == Role::Method &&
                 canUndo(Q.E.summary(F), Lost);
        }))
      return;
    warnLeak(Lost, "retained again by each call, and those references are not "
                   "all released")
        .dependsOn(Lost.Route.Failure);
  } else if (isCreated(Lost) && Lost.Other) {
    warnLeak(Lost, "never destroyed, as its last handle is overwritten")
        .dependsOn(Lost.Route.Failure)
        .noteCallers(Lost.Other, Q.Events[Lost.Other].Leaf)
        .note(Q.Events[Lost.Other].Leaf, "the handle is overwritten here");
  } else if ((!Plan || Plan->Is != Scenario::Repeat) && !goesWithResult(Lost)) {
    Draft &D =
        warnLeak(Lost, Twine("not ") + Undone + " " + Q.whenLeaving(Lost));
    D.notePath(Lost).noteExit(
        Lost, Lost.Route.Thrown && Q.E.Program[Lost.In]->isConstructor()
                  ? "before the object is complete, so no destructor runs"
              : isCreated(Lost) ? "with the handle lost"
                                : "without the release");
    if (Lost.Cause)
      D.note(Q.outermost(Lost.Cause),
             Twine("on other paths it is ") + Undone + " here");
    if (!isCreated(Lost) && Lost.Cause && !Lost.Exits.empty()) {
      D.cure(Remedy::ReleaseBeforeExits, Lost.At, Lost.Cause);
      D.Result.Cure.Exits = Lost.Exits;
    }
  }
}

void LeakRule::checkObjectLeak(const Sighting &Left, const Scenario &Plan) {
  if (Plan.Is == Scenario::Repeat || Left.has(Sighting::Kept) ||
      Left.has(Sighting::Excused) || Left.Route.Failure)
    return;
  bool DestructorUndoes = Plan.Destructor != ir::NoFunction &&
                          canUndo(Q.E.summary(Plan.Destructor), Left);
  bool MethodUndoes = any_of(Q.members(Plan.Record), [&](ir::FunctionId F) {
    Role Is = Q.E.Program[F]->Is;
    return F != Plan.Destructor && (Is == Role::Method || Is == Role::Free) &&
           (!DestructorUndoes || Q.isRoot(F)) && canUndo(Q.E.summary(F), Left);
  });
  if (MethodUndoes && (!DestructorUndoes || Plan.Is == Scenario::Method))
    return;
  if (!DestructorUndoes) {
    // Nothing in the type gives it back, so it must be that nothing else does.
    std::optional<size_t> Life = Q.lifeOf(Left.At);
    if (!Life || !Q.Lives[*Life].Ends.empty())
      return;
    if (!Q.seesAllMembers(Plan.Record) || Q.livesForTheProcess(Plan) ||
        (Left.has(Sighting::Once) && Plan.Is == Scenario::Lifetime) ||
        Q.E.Seen.KeptInGlobal.contains(Q.Events.site(Left.At)) ||
        (Plan.Destructor == ir::NoFunction &&
         Q.hasField(Plan.Record, [](const ir::Field &Field) {
           return Field.IsContext && Field.IsPublic;
         })))
      return;
  }
  const char *Undone = isCreated(Left) ? "destroyed" : "released";
  Draft &D = warnLeak(Left, Twine("not ") + Undone + " " + Q.whenLeaving(Left));
  if (Plan.Middle != ir::NoFunction)
    D.note(Plan.Middle, Q.E.Program[Plan.Middle]->Loc,
           "after a call of " + Q.functionName(Plan.Middle));
  if (Plan.Destructor != ir::NoFunction)
    D.note(Plan.Destructor, Q.E.Program[Plan.Destructor]->Loc,
           Q.functionName(Plan.Destructor) + " leaves it behind");
}

/// A function fills in its caller's struct, and the one that frees the struct's
/// resources again forgets their context.
void LeakRule::checkStructLeak(const Sighting &Left) {
  const ir::Function &Body = *Q.E.Program[Left.In];
  std::optional<size_t> Life = Q.lifeOf(Left.At);
  if (Body.Is != Role::Free || Body.Parameters.empty() || Left.Route.Failure ||
      !Life || !Q.Lives[*Life].Ends.empty() ||
      Q.E.Seen.KeptInGlobal.contains(Q.Events.site(Left.At)))
    return;
  auto IsMadeHere = [&](TermId Freed) {
    return Terms[Freed].Is == Term::Initial &&
           Terms[Terms.root(Terms[Freed].Left)].Is == Term::Parameter &&
           any_of(Q.E.summary(Left.In).Outcomes, [&](const State &O) {
             return Terms[O.Store.find(Terms[Freed].Left)].Is == Term::Resource;
           });
  };
  SmallVector<ir::FunctionId> Members =
      Q.members(Body.Parameters.front().Record);
  if (Q.anyOf(Members, [&](const Summary &S) { return canUndo(S, Left); }))
    return;
  for (ir::FunctionId F : Members) {
    const Summary &Does = Q.E.summary(F);
    if (Does.IsProductive || !Q.isRoot(F) ||
        !soundsLikeCleanup(Q.E.Program[F]->Name) ||
        any_of(Does.Outcomes,
               [](const State &O) { return O.Past.SawUnknownCall; }) ||
        none_of(Does.Outcomes,
                [&](const State &O) { return any_of(O.Freed, IsMadeHere); }))
      continue;
    warnLeak(Left, Twine("not ") +
                       (isCreated(Left) ? "destroyed" : "released") + " by " +
                       Q.functionName(F))
        .note(F, Q.E.Program[F]->Loc,
              Q.functionName(F) +
                  " frees what was made in it, and leaves it behind");
    return;
  }
}

void LeakRule::checkLeft(const Sighting &Left) {
  if (const Scenario *Plan = Q.E.scenario(Left.In))
    return checkObjectLeak(Left, *Plan);
  if (Left.has(Sighting::Once))
    return;
  auto Undoes = [&](const Summary &S) { return canUndo(S, Left); };

  if (Left.has(Sighting::Orphaned)) {
    // Some function frees such a resource and releases, as the retain expects.
    auto Kind = static_cast<api::Resource>(Terms[Left.Second].Detail);
    if (Q.isRoot(Left.In) &&
        Q.anyOf(Q.kin(Q.Events[Left.At].In),
                [&](const Summary &S) { return S.frees(Kind) && Undoes(S); }))
      warnLeak(Left, "not released when " + Q.resourceName(Left.Second) +
                         ", which it is retained for, is freed")
          .dependsOn(Left.Route.Failure)
          .noteExit(Left, "with that freed and the reference still held");
    return;
  }
  if (Left.has(Sighting::Repeated)) {
    if (!Left.has(Sighting::Excused))
      warnLeak(Left, isCreated(Left) ? "created again by each call, and none "
                                       "of those contexts is destroyed"
                                     : "retained again by each call, and those "
                                       "references are not all released")
          .dependsOn(Left.Route.Failure);
    return;
  }

  if (Left.has(Sighting::Excused) || Q.runsOncePerProcess(Left.In) ||
      Q.isPairedByCaller(Left.At))
    return;
  if (Left.has(Sighting::Kept))
    return checkStructLeak(Left);
  bool IsCurrent =
      Left.has(Sighting::WasCurrent) && !Q.E.Graph.isThreadEntry(Left.In);
  // A function that sets a context up for whatever comes after it.
  if (IsCurrent &&
      (!Left.has(Sighting::Worked) || Left.has(Sighting::ResourcesKept) ||
       Left.Route.Failure ||
       Q.E.Seen.ReliedOn.contains(Q.Events[Q.outermost(Left.At)].Op)))
    return;
  bool NeedsHandle = isCreated(Left) && !IsCurrent;
  if (!NeedsHandle &&
      (!Left.has(Sighting::Worked) || Left.has(Sighting::ResourcesKept) ||
       Q.hasTwin(Left.In, Undoes) || goesWithResult(Left)))
    return;
  warnLeak(Left, isCreated(Left)
                     ? "never destroyed, and its handle is lost " +
                           Q.whenLeaving(Left)
                     : "never released, so each call of " +
                           Q.functionName(Left.In) + " leaks a reference")
      .dependsOn(Left.Route.Failure)
      .noteExit(Left,
                isCreated(Left) ? "with the handle lost" : "without a release");
}

void LeakRule::check() {
  for (const Sighting &Lost : Q.seen(Sighting::LostHolding))
    reportLost(Lost);
  for (const Sighting &Left : Q.seen(Sighting::LeftHeld))
    checkLeft(Left);
}

void checkLeaks(Inquiry &Q) { LeakRule(Q).check(); }

} // namespace cudactx::rules
