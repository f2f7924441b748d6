// retain-release and context-leak: references and contexts that are never given
// back.

#include "engine/Names.h"
#include "rules/CheckContext.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

using Role = ir::Function::Role;

namespace {
class LeakRule {
public:
  explicit LeakRule(CheckContext &Q) : Q(Q), Terms(Q.Terms) {}
  void check();

private:
  bool isCreated(const Issue &Seen) const {
    return Terms[Seen.Subject].Is == Term::Created;
  }
  bool canUndo(const Summary &S, const Issue &Leak) const {
    return S.hasEffect(isCreated(Leak) ? CallerEffect::Destroy
                                       : CallerEffect::Release) ||
           (isCreated(Leak) && S.hasEffect(CallerEffect::Detach));
  }
  DiagnosticBuilder &warnLeak(const Issue &Leak, const Twine &When);
  bool goesWithResult(const Issue &Leak) const;
  void reportLost(const Issue &Lost);
  void checkObjectLeak(const Issue &Left, const Scenario &Plan);
  void checkStructLeak(const Issue &Left);
  void checkLeft(const Issue &Left);

  CheckContext &Q;
  const TermTable &Terms;
};
} // namespace

DiagnosticBuilder &LeakRule::warnLeak(const Issue &Leak, const Twine &When) {
  ChainId Call = Q.outermost(Leak.At);
  DiagnosticBuilder &D =
      isCreated(Leak)
          ? Q.warn(Check::ContextLeak, Call,
                   Q.named("context", Leak.At) + " created here is " + When)
          : Q.warn(Check::RetainRelease, Call,
                   Q.named("primary context", Leak.At) + " retained here is " +
                       When);
  if (Call != Q.written(Call))
    D.note(Q.written(Call), Q.callName(Call) + " is called here");
  D.YieldsToCallee = true;
  if (Leak.has(Issue::Repeated))
    D.Root = Q.Chains.site(Leak.At);
  // The callee's exit that skips the pop is the one that skips the destroy.
  if (isCreated(Leak) && Leak.Trace.Failure &&
      Q.Chains[Q.written(Call)].In != Leak.In)
    D.yieldsTo(Check::PushPop, Q.written(Call));
  return D;
}

/// A reference needs no handle, so a result that can release may have it.
bool LeakRule::goesWithResult(const Issue &Leak) const {
  return !isCreated(Leak) && !Leak.Trace.Thrown && !Leak.Trace.Failure &&
         !Leak.Cause &&
         Q.anyOf(Q.members(Q.E.Program[Leak.In]->ResultRecord),
                 [&](const Summary &S) { return canUndo(S, Leak); });
}

void LeakRule::reportLost(const Issue &Lost) {
  const Scenario *Plan = Q.E.scenario(Lost.In);
  const char *Undone = isCreated(Lost) ? "destroyed" : "released";
  // Calling an initialiser twice is the caller's mistake, and calling another
  // method twice is not; nor is it where the method tries to allow for that.
  if (Plan && (Plan->Is == Scenario::Repeat || Plan->Is == Scenario::Method) &&
      (Lost.has(Issue::Repeated) || Lost.Other) &&
      soundsLikeSetUp(Q.E.Program[Plan->Middle]->Name) &&
      !canUndo(Q.E.summary(Plan->Middle), Lost))
    return;
  if (Lost.has(Issue::Repeated)) {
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
        .dependsOn(Lost.Trace.Failure);
  } else if (isCreated(Lost) && Lost.Other) {
    warnLeak(Lost, "never destroyed, as its last handle is overwritten")
        .dependsOn(Lost.Trace.Failure)
        .noteCallers(Lost.Other, Q.Chains[Lost.Other].Leaf)
        .note(Q.Chains[Lost.Other].Leaf, "the handle is overwritten here");
  } else if ((!Plan || Plan->Is != Scenario::Repeat) && !goesWithResult(Lost)) {
    DiagnosticBuilder &D =
        warnLeak(Lost, Twine("not ") + Undone + " " + Q.whenLeaving(Lost));
    D.notePath(Lost).noteExit(
        Lost, Lost.Trace.Thrown && Q.E.Program[Lost.In]->isConstructor()
                  ? "before the object is complete, so no destructor runs"
              : isCreated(Lost) ? "with the handle lost"
                                : "without the release");
    if (Lost.Cause)
      D.note(Q.outermost(Lost.Cause),
             Twine("on other paths it is ") + Undone + " here");
    if (!isCreated(Lost) && Lost.Cause && !Lost.Exits.empty()) {
      D.fixWith(FixPlan::ReleaseBeforeExits, Lost.At, Lost.Cause);
      D.Result.Plan.Exits = Lost.Exits;
    }
  }
}

void LeakRule::checkObjectLeak(const Issue &Left, const Scenario &Plan) {
  if (Plan.Is == Scenario::Repeat || Left.has(Issue::Kept) ||
      Left.has(Issue::Excused) || Left.Trace.Failure)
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
        (Left.has(Issue::Once) && Plan.Is == Scenario::Lifetime) ||
        Q.E.Seen.KeptInGlobal.contains(Q.Chains.site(Left.At)) ||
        (Plan.Destructor == ir::NoFunction &&
         Q.hasField(Plan.Record, [](const ir::Field &Field) {
           return Field.IsContext && Field.IsPublic;
         })))
      return;
  }
  const char *Undone = isCreated(Left) ? "destroyed" : "released";
  DiagnosticBuilder &D =
      warnLeak(Left, Twine("not ") + Undone + " " + Q.whenLeaving(Left));
  if (Plan.Middle != ir::NoFunction)
    D.note(Plan.Middle, Q.E.Program[Plan.Middle]->Loc,
           "after a call of " + Q.functionName(Plan.Middle));
  if (Plan.Destructor != ir::NoFunction)
    D.note(Plan.Destructor, Q.E.Program[Plan.Destructor]->Loc,
           Q.functionName(Plan.Destructor) + " leaves it behind");
}

/// A function fills in its caller's struct, and the one that frees the struct's
/// resources again forgets their context.
void LeakRule::checkStructLeak(const Issue &Left) {
  const ir::Function &Body = *Q.E.Program[Left.In];
  std::optional<size_t> Life = Q.lifeOf(Left.At);
  if (Body.Is != Role::Free || Body.Parameters.empty() || Left.Trace.Failure ||
      !Life || !Q.Lives[*Life].Ends.empty() ||
      Q.E.Seen.KeptInGlobal.contains(Q.Chains.site(Left.At)))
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

void LeakRule::checkLeft(const Issue &Left) {
  if (const Scenario *Plan = Q.E.scenario(Left.In))
    return checkObjectLeak(Left, *Plan);
  if (Left.has(Issue::Once))
    return;
  auto Undoes = [&](const Summary &S) { return canUndo(S, Left); };

  if (Left.has(Issue::Orphaned)) {
    // Some function frees such a resource and releases, as the retain expects.
    auto Kind = static_cast<api::Resource>(Terms[Left.Second].Detail);
    if (Q.isRoot(Left.In) &&
        Q.anyOf(Q.kin(Q.Chains[Left.At].In),
                [&](const Summary &S) { return S.frees(Kind) && Undoes(S); }))
      warnLeak(Left, "not released when " + Q.resourceName(Left.Second) +
                         ", which it is retained for, is freed")
          .dependsOn(Left.Trace.Failure)
          .noteExit(Left, "with that freed and the reference still held");
    return;
  }
  if (Left.has(Issue::Repeated)) {
    if (!Left.has(Issue::Excused))
      warnLeak(Left, isCreated(Left) ? "created again by each call, and none "
                                       "of those contexts is destroyed"
                                     : "retained again by each call, and those "
                                       "references are not all released")
          .dependsOn(Left.Trace.Failure);
    return;
  }

  if (Left.has(Issue::Excused) || Q.runsOncePerProcess(Left.In) ||
      Q.isPairedByCaller(Left.At))
    return;
  if (Left.has(Issue::Kept))
    return checkStructLeak(Left);
  bool IsCurrent =
      Left.has(Issue::WasCurrent) && !Q.E.Graph.isThreadEntry(Left.In);
  // A function that sets a context up for whatever comes after it.
  if (IsCurrent &&
      (!Left.has(Issue::Worked) || Left.has(Issue::ResourcesKept) ||
       Left.Trace.Failure ||
       Q.E.Seen.ReliedOn.contains(Q.Chains[Q.outermost(Left.At)].Op)))
    return;
  bool NeedsHandle = isCreated(Left) && !IsCurrent;
  if (!NeedsHandle &&
      (!Left.has(Issue::Worked) || Left.has(Issue::ResourcesKept) ||
       Q.hasTwin(Left.In, Undoes) || goesWithResult(Left)))
    return;
  warnLeak(Left, isCreated(Left)
                     ? "never destroyed, and its handle is lost " +
                           Q.whenLeaving(Left)
                     : "never released, so each call of " +
                           Q.functionName(Left.In) + " leaks a reference")
      .dependsOn(Left.Trace.Failure)
      .noteExit(Left,
                isCreated(Left) ? "with the handle lost" : "without a release");
}

void LeakRule::check() {
  for (const Issue &Lost : Q.seen(Issue::LostRef))
    reportLost(Lost);
  for (const Issue &Left : Q.seen(Issue::LeftHeld))
    checkLeft(Left);
}

void checkLeaks(CheckContext &Q) { LeakRule(Q).check(); }

} // namespace cudactx::rules
