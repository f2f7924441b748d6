// push-pop: pushes and pops that do not match.

#include "rules/CheckContext.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

using api::Effect;
using Role = ir::Function::Role;

static bool pops(const Summary &S) { return S.hasEffect(CallerEffect::Pop); }

static DiagnosticBuilder &warnPush(CheckContext &Q, const Issue &Left) {
  ChainId Call = Q.outermost(Left.At);
  bool IsCreate = Q.Chains.does(Call, Effect::Create);
  DiagnosticBuilder &D =
      Q.warn(Check::PushPop, Call,
             Q.named("context", Call) + (IsCreate ? " created" : " pushed") +
                 " here is still on the stack " + Q.whenLeaving(Left));
  if (Call != Q.written(Call))
    D.note(Q.written(Call), Q.callName(Call) + " is called here");
  D.YieldsToCallee = true;
  // An exit that loses the handle skips the destroy, and the pop with it.
  if (IsCreate && !Left.has(Issue::Kept))
    D.yieldsTo(Check::ContextLeak, Call);
  return D;
}

/// A pop undoes the latest push, whichever it was written for. Where a push
/// above this one is itself missing its pop, that is the whole fault.
static bool isBystander(const CheckContext &Q, const Issue &Missing) {
  return Missing.Other &&
         Q.Chains[Missing.Other].Op != Q.Chains[Missing.At].Op &&
         any_of(Q.seen(Issue::MissingPop), [&](const Issue &Other) {
           return Other.In == Missing.In && &Other != &Missing &&
                  Q.Chains[Other.At].Op == Q.Chains[Missing.Other].Op &&
                  Other.Trace.Return == Missing.Trace.Return;
         });
}

static void reportMissingPop(CheckContext &Q, const Issue &Missing) {
  const Scenario *Plan = Q.E.scenario(Missing.In);
  if (isBystander(Q, Missing) ||
      (Plan && (Plan->Is == Scenario::Method || Plan->Is == Scenario::Repeat)))
    return;
  Issue Shown = Missing;
  if (!Missing.Cause && !Missing.Trace.Thrown) {
    Shown.In = Q.Chains[Missing.At].In;
    Shown.Trace = {};
  }
  DiagnosticBuilder &D =
      warnPush(Q, Shown).notePath(Shown).noteExit(Shown, "without a pop");
  if (!Missing.Cause)
    return;
  D.note(Q.outermost(Missing.Cause), "on other paths it is popped here");
  if (!Missing.Exits.empty()) {
    D.fixWith(FixPlan::PopBeforeExits, Missing.At, Missing.Cause);
    D.Result.Plan.Exits = Missing.Exits;
  }
}

static void checkObjectPush(CheckContext &Q, const Issue &Left,
                            const Scenario &Plan) {
  if (Plan.Is != Scenario::Lifetime || Left.Trace.Failure ||
      !Q.E.Program[Plan.Constructor]->HasThis ||
      Q.anyOf(Q.members(Plan.Record), pops) || !Q.seesAllMembers(Plan.Record) ||
      Q.livesForTheProcess(Plan) ||
      (Plan.Destructor == ir::NoFunction && Q.isPairedByCaller(Left.At)))
    return;
  DiagnosticBuilder &D = warnPush(Q, Left);
  if (Plan.Destructor != ir::NoFunction)
    D.note(Plan.Destructor, Q.E.Program[Plan.Destructor]->Loc,
           Q.functionName(Plan.Destructor) + " does not pop it");
}

/// A destroy pops only the top, so one from under another entry leaves its own.
static void checkDeadEntry(CheckContext &Q, const Issue &Left) {
  if (Left.has(Issue::Orphaned) && !Q.E.scenario(Left.In) &&
      !Q.runsOncePerProcess(Left.In) && !Q.runsOncePerThread(Left.In) &&
      !Q.isPairedByCaller(Left.At))
    warnPush(Q, Left)
        .dependsOn(Left.Trace.Failure)
        .noteExit(Left, "with the destroyed context still on it");
}

/// A push that every exit leaves is a wrapper's contract, unless the function
/// only needed it for its own work.
static void checkLeftPushed(CheckContext &Q, const Issue &Left) {
  if (Left.has(Issue::Excused))
    return;
  if (Q.Chains.does(Left.At, Effect::Create))
    return checkDeadEntry(Q, Left);
  if (const Scenario *Plan = Q.E.scenario(Left.In))
    return checkObjectPush(Q, Left, *Plan);
  const ir::Function &Body = *Q.E.Program[Left.In];
  const ir::Op *Call = Q.Chains[Left.At].Op;
  if ((!Left.has(Issue::Worked) && !Q.isRepeatedByMain(Left.In)) ||
      Body.isConstructor() || Body.Is == Role::StaticInitializer ||
      Q.runsOncePerThread(Left.In) || Q.Chains[Left.At].In != Left.In ||
      Q.isPairedByCaller(Left.At) || Q.E.Seen.ReliedOn.contains(Call))
    return;
  // It acquires a context and makes that current for whatever comes next.
  bool SetsUp = Left.has(Issue::Kept) ||
                (Left.has(Issue::AfterOwn) && Q.runsOncePerProcess(Left.In));
  bool HasTwin = any_of(Q.kin(Left.In), [&](ir::FunctionId F) {
    return pops(Q.E.summary(F)) && (Q.isRoot(F) || Q.isRoot(Left.In)) &&
           !Q.isSpokenFor(F) &&
           (Q.E.Program[F]->Is != Role::Destructor ||
            Q.E.Program[F]->Owner == Body.Owner);
  });
  if (!SetsUp && !HasTwin)
    warnPush(Q, Left)
        .dependsOn(Left.Trace.Failure)
        .noteExit(Left, "without a pop");
}

static void reportUnmatchedPop(CheckContext &Q, const Issue &Pop) {
  const Scenario *Plan = Q.E.scenario(Pop.In);
  if (Plan && (Plan->Is == Scenario::Method || Plan->Is == Scenario::Repeat))
    return;
  ChainId Chain = Pop.Other ? Pop.Other : Pop.At;
  ChainId Call = Q.wrapped(Chain);
  bool IsEmpty = Q.E.Graph.startsWithEmptyStack(Pop.In);
  DiagnosticBuilder &D = Q.warn(
      Check::PushPop, Call,
      Pop.Other ? "this pop takes a context that the caller pushed, and the "
                  "caller pops it again"
                : Twine(Pop.Cause ? "this pop is reached without its push"
                                  : "this pop has no push") +
                      (IsEmpty ? ", so it fails on the empty stack"
                               : ", so it removes the caller's context"));
  D.YieldsToCallee = true;
  // Pushes and pops that differ in number go wrong both ways.
  if (Pop.Cause && !Pop.Trace.Failure)
    D.yieldsTo(Check::PushPop, Q.outermost(Pop.Cause));
  D.notePath(Pop).noteCallers(Chain, Call);
  if (Pop.Other)
    D.note(Q.outermost(Pop.At), "the caller's pop is here");
  else if (Pop.Cause)
    D.note(Q.outermost(Pop.Cause), "on other paths the push is here");
}

static void checkOuterPop(CheckContext &Q, const Issue &Pop) {
  if (const Scenario *Plan = Q.E.scenario(Pop.In)) {
    if (Plan->Is != Scenario::Method && Pop.has(Issue::AfterOwn))
      reportUnmatchedPop(Q, Pop);
    return;
  }
  // A pop-only wrapper may wait for its work, but it starts none.
  bool IsNoWrapper = Pop.has(Issue::Disputed) ||
                     (Q.isRoot(Pop.In) && Q.E.summary(Pop.In).IsProductive);
  bool IsSuspect =
      Pop.has(Issue::AfterOwn) ||
      (IsNoWrapper && Pop.has(Issue::Worked) && !Pop.has(Issue::Excused));
  if (IsSuspect && Q.E.Program[Pop.In]->Is != Role::Destructor &&
      !Q.isPairedByCaller(Pop.At) && none_of(Q.kin(Pop.In), [&](auto F) {
        return Q.isRoot(F) && !Q.E.Graph.isThreadEntry(F) &&
               leavesPush(Q.E.summary(F));
      }))
    reportUnmatchedPop(Q, Pop);
}

static void checkTemporaryGuards(CheckContext &Q) {
  for (ChainId Id = 1; Id < Q.Chains.size(); ++Id) {
    const CallChain &Call = Q.Chains[Id];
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
        .fixWith(FixPlan::NameGuard, Id);
  }
}

static void checkRestores(CheckContext &Q) {
  for (ir::FunctionId F : Q.E.Graph.order()) {
    const ir::Function &Body = *Q.E.Program[F];
    // A constructor may leave that to its destructor.
    if (!Q.isRoot(F) || Q.E.Graph.isThreadEntry(F) || Body.isConstructor() ||
        Body.Is >= Role::Destructor)
      continue;
    for (const State &Outcome : Q.E.summary(F).Outcomes)
      for (const CallerEffect &Set : Outcome.Owned.CallerEffects) {
        if (!Q.Chains.does(Set.Call, Effect::SetCurrent) ||
            Set.Is != CallerEffect::Set)
          continue;
        Issue Left{Issue::LeftPushed, Set.Call};
        Left.In = F;
        Left.Trace = Outcome.Trace;
        Q.warn(Check::PushPop, Q.wrapped(Set.Call),
               Q.named("context", Set.Call) +
                   " set here still replaces the caller's " +
                   Q.whenLeaving(Left))
            .notePath(Left);
      }
  }
}

void checkStack(CheckContext &Q) {
  for (const Issue &Missing : Q.seen(Issue::MissingPop))
    reportMissingPop(Q, Missing);
  for (const Issue &Left : Q.seen(Issue::LeftPushed))
    checkLeftPushed(Q, Left);
  for (const Issue &Pop : Q.seen(Issue::UnmatchedPop))
    reportUnmatchedPop(Q, Pop);
  for (const Issue &Pop : Q.seen(Issue::OuterPop))
    checkOuterPop(Q, Pop);
  checkTemporaryGuards(Q);
  if (Q.Opts.RequireRestore)
    checkRestores(Q);
}

} // namespace cudactx::rules
