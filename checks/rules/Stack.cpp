// push-pop: pushes and pops that do not match.

#include "rules/Inquiry.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

using api::Effect;
using Role = ir::Function::Role;

static bool pops(const Summary &S) { return S.hasOuter(OuterEffect::Pop); }

static Draft &warnPush(Inquiry &Q, const Sighting &Left) {
  EventId Call = Q.outermost(Left.At);
  bool IsCreate = Q.Events.does(Call, Effect::Create);
  Draft &D =
      Q.warn(Check::PushPop, Call,
             Q.named("context", Call) + (IsCreate ? " created" : " pushed") +
                 " here is still on the stack " + Q.whenLeaving(Left));
  if (Call != Q.written(Call))
    D.note(Q.written(Call), Q.callName(Call) + " is called here");
  D.YieldsToCallee = true;
  // An exit that loses the handle skips the destroy, and the pop with it.
  if (IsCreate && !Left.has(Sighting::Kept))
    D.yieldsTo(Check::ContextLeak, Call);
  return D;
}

/// A pop undoes the latest push, whichever it was written for. Where a push
/// above this one is itself missing its pop, that is the whole fault.
static bool isBystander(const Inquiry &Q, const Sighting &Missing) {
  return Missing.Other &&
         Q.Events[Missing.Other].Op != Q.Events[Missing.At].Op &&
         any_of(Q.seen(Sighting::MissingPop), [&](const Sighting &Other) {
           return Other.In == Missing.In && &Other != &Missing &&
                  Q.Events[Other.At].Op == Q.Events[Missing.Other].Op &&
                  Other.Route.Return == Missing.Route.Return;
         });
}

static void reportMissingPop(Inquiry &Q, const Sighting &Missing) {
  const Scenario *Plan = Q.E.scenario(Missing.In);
  if (isBystander(Q, Missing) ||
      (Plan && (Plan->Is == Scenario::Method || Plan->Is == Scenario::Repeat)))
    return;
  Sighting Shown = Missing;
  if (!Missing.Cause && !Missing.Route.Thrown) {
    Shown.In = Q.Events[Missing.At].In;
    Shown.Route = {};
  }
  Draft &D =
      warnPush(Q, Shown).notePath(Shown).noteExit(Shown, "without a pop");
  if (!Missing.Cause)
    return;
  D.note(Q.outermost(Missing.Cause), "on other paths it is popped here");
  if (!Missing.Exits.empty()) {
    D.cure(Remedy::PopBeforeExits, Missing.At, Missing.Cause);
    D.Result.Cure.Exits = Missing.Exits;
  }
}

static void checkObjectPush(Inquiry &Q, const Sighting &Left,
                            const Scenario &Plan) {
  if (Plan.Is != Scenario::Lifetime || Left.Route.Failure ||
      !Q.E.Program[Plan.Constructor]->HasThis ||
      Q.anyOf(Q.members(Plan.Record), pops) || !Q.seesAllMembers(Plan.Record) ||
      Q.livesForTheProcess(Plan) ||
      (Plan.Destructor == ir::NoFunction && Q.isPairedByCaller(Left.At)))
    return;
  Draft &D = warnPush(Q, Left);
  if (Plan.Destructor != ir::NoFunction)
    D.note(Plan.Destructor, Q.E.Program[Plan.Destructor]->Loc,
           Q.functionName(Plan.Destructor) + " does not pop it");
}

/// A destroy pops only the top, so one from under another entry leaves its own.
static void checkDeadEntry(Inquiry &Q, const Sighting &Left) {
  if (Left.has(Sighting::Orphaned) && !Q.E.scenario(Left.In) &&
      !Q.runsOncePerProcess(Left.In) && !Q.runsOncePerThread(Left.In) &&
      !Q.isPairedByCaller(Left.At))
    warnPush(Q, Left)
        .dependsOn(Left.Route.Failure)
        .noteExit(Left, "with the destroyed context still on it");
}

/// A push that every exit leaves is a wrapper's contract, unless the function
/// only needed it for its own work.
static void checkLeftPushed(Inquiry &Q, const Sighting &Left) {
  if (Left.has(Sighting::Excused))
    return;
  if (Q.Events.does(Left.At, Effect::Create))
    return checkDeadEntry(Q, Left);
  if (const Scenario *Plan = Q.E.scenario(Left.In))
    return checkObjectPush(Q, Left, *Plan);
  const ir::Function &Body = *Q.E.Program[Left.In];
  const ir::Op *Call = Q.Events[Left.At].Op;
  if ((!Left.has(Sighting::Worked) && !Q.isRepeatedByMain(Left.In)) ||
      Body.isConstructor() || Body.Is == Role::StaticInitializer ||
      Q.runsOncePerThread(Left.In) || Q.Events[Left.At].In != Left.In ||
      Q.isPairedByCaller(Left.At) || Q.E.Seen.ReliedOn.contains(Call))
    return;
  // It acquires a context and makes that current for whatever comes next.
  bool SetsUp = Left.has(Sighting::Kept) ||
                (Left.has(Sighting::AfterOwn) && Q.runsOncePerProcess(Left.In));
  bool HasTwin = any_of(Q.kin(Left.In), [&](ir::FunctionId F) {
    return pops(Q.E.summary(F)) && (Q.isRoot(F) || Q.isRoot(Left.In)) &&
           !Q.isSpokenFor(F) &&
           (Q.E.Program[F]->Is != Role::Destructor ||
            Q.E.Program[F]->Owner == Body.Owner);
  });
  if (!SetsUp && !HasTwin)
    warnPush(Q, Left)
        .dependsOn(Left.Route.Failure)
        .noteExit(Left, "without a pop");
}

static void reportUnmatchedPop(Inquiry &Q, const Sighting &Pop) {
  const Scenario *Plan = Q.E.scenario(Pop.In);
  if (Plan && (Plan->Is == Scenario::Method || Plan->Is == Scenario::Repeat))
    return;
  EventId Chain = Pop.Other ? Pop.Other : Pop.At;
  EventId Call = Q.wrapped(Chain);
  bool IsEmpty = Q.E.Graph.startsWithEmptyStack(Pop.In);
  Draft &D = Q.warn(
      Check::PushPop, Call,
      Pop.Other ? "this pop takes a context that the caller pushed, and the "
                  "caller pops it again"
                : Twine(Pop.Cause ? "this pop is reached without its push"
                                  : "this pop has no push") +
                      (IsEmpty ? ", so it fails on the empty stack"
                               : ", so it removes the caller's context"));
  D.YieldsToCallee = true;
  // Pushes and pops that differ in number go wrong both ways.
  if (Pop.Cause && !Pop.Route.Failure)
    D.yieldsTo(Check::PushPop, Q.outermost(Pop.Cause));
  D.notePath(Pop).noteCallers(Chain, Call);
  if (Pop.Other)
    D.note(Q.outermost(Pop.At), "the caller's pop is here");
  else if (Pop.Cause)
    D.note(Q.outermost(Pop.Cause), "on other paths the push is here");
}

static void checkOuterPop(Inquiry &Q, const Sighting &Pop) {
  if (const Scenario *Plan = Q.E.scenario(Pop.In)) {
    if (Plan->Is != Scenario::Method && Pop.has(Sighting::AfterOwn))
      reportUnmatchedPop(Q, Pop);
    return;
  }
  // A pop-only wrapper may wait for its work, but it starts none.
  bool IsNoWrapper = Pop.has(Sighting::Disputed) ||
                     (Q.isRoot(Pop.In) && Q.E.summary(Pop.In).IsProductive);
  bool IsSuspect =
      Pop.has(Sighting::AfterOwn) ||
      (IsNoWrapper && Pop.has(Sighting::Worked) && !Pop.has(Sighting::Excused));
  if (IsSuspect && Q.E.Program[Pop.In]->Is != Role::Destructor &&
      !Q.isPairedByCaller(Pop.At) && none_of(Q.kin(Pop.In), [&](auto F) {
        return Q.isRoot(F) && !Q.E.Graph.isThreadEntry(F) &&
               leavesPush(Q.E.summary(F));
      }))
    reportUnmatchedPop(Q, Pop);
}

static void checkTemporaryGuards(Inquiry &Q) {
  for (EventId Id = 1; Id < Q.Events.size(); ++Id) {
    const Event &Call = Q.Events[Id];
    if (Call.Inner || !Call.Op->has(ir::Op::Discarded))
      continue;
    ir::Defined<ir::Function> In = Q.E.Program[Call.In];
    ir::FunctionId Constructor =
        Q.E.Program.findFunction(In.In, Call.Op->Callee);
    if (!Q.E.hasSummary(Constructor) || !leavesPush(Q.E.summary(Constructor)))
      continue;
    const auto *Type = Q.E.Program.findRecord(Q.E.Program[Constructor]->Owner);
    ir::FunctionId Destructor =
        Type ? Q.E.Program.findFunction(In.In, (*Type)->Destructor)
             : ir::NoFunction;
    if (!Q.E.hasSummary(Destructor) || !pops(Q.E.summary(Destructor)))
      continue;
    Q.warn(Check::PushPop, Id,
           "this '" + (*Type)->Name +
               "' is an unnamed temporary, so it pops its context at once")
        .note(Destructor, Q.E.Program[Destructor]->Loc,
              "the destructor runs at the end of the statement")
        .cure(Remedy::NameGuard, Id);
  }
}

static void checkRestores(Inquiry &Q) {
  for (ir::FunctionId F : Q.E.Graph.order()) {
    const ir::Function &Body = *Q.E.Program[F];
    // A constructor may leave that to its destructor.
    if (!Q.isRoot(F) || Q.E.Graph.isThreadEntry(F) || Body.isConstructor() ||
        Body.Is >= Role::Destructor)
      continue;
    for (const State &Outcome : Q.E.summary(F).Outcomes)
      for (const OuterEffect &Set : Outcome.Owned.Outer) {
        if (!Q.Events.does(Set.Call, Effect::SetCurrent) ||
            Set.Is != OuterEffect::Set)
          continue;
        Sighting Left{Sighting::LeftPushed, Set.Call};
        Left.In = F;
        Left.Route = Outcome.Route;
        Q.warn(Check::PushPop, Q.wrapped(Set.Call),
               Q.named("context", Set.Call) +
                   " set here still replaces the caller's " +
                   Q.whenLeaving(Left))
            .notePath(Left);
      }
  }
}

void checkStack(Inquiry &Q) {
  for (const Sighting &Missing : Q.seen(Sighting::MissingPop))
    reportMissingPop(Q, Missing);
  for (const Sighting &Left : Q.seen(Sighting::LeftPushed))
    checkLeftPushed(Q, Left);
  for (const Sighting &Pop : Q.seen(Sighting::UnmatchedPop))
    reportUnmatchedPop(Q, Pop);
  for (const Sighting &Pop : Q.seen(Sighting::OuterPop))
    checkOuterPop(Q, Pop);
  checkTemporaryGuards(Q);
  if (Q.Opts.RequireRestore)
    checkRestores(Q);
}

} // namespace cudactx::rules
