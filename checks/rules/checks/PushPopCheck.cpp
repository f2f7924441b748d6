// push-pop: pushes and pops that do not match.

#include "rules/PythonExits.h"

using namespace llvm;

namespace cudactx::rules {

using api::Effect;
using model::Frequency;
using Role = ir::Function::Role;

static bool pops(const Summary &S) { return S.hasEffect(CallerEffect::Pop); }

/// A scenario calls methods in an order that their users may never choose.
static bool isMadeUpOrder(const CheckContext &C, ir::FunctionId F) {
  const Scenario *Plan = C.E.scenario(F);
  return Plan && (Plan->Is == Scenario::Method || Plan->Is == Scenario::Repeat);
}

/// Whether a sibling only pops, and is free to be the other half of \p F.
static bool hasPoppingTwin(const CheckContext &C, ir::FunctionId F) {
  return any_of(C.Related.siblings(F), [&](ir::FunctionId Twin) {
    const ir::Function &Body = *C.E.Program[Twin];
    return pops(C.E.summary(Twin)) &&
           (C.Entries.isRoot(Twin) || C.Entries.isRoot(F)) &&
           !C.Related.isBalancedByCallers(Twin) &&
           (Body.Is != Role::Destructor || Body.Owner == C.E.Program[F]->Owner);
  });
}

static DiagnosticBuilder &warnPush(CheckContext &C, const Witness &Path,
                                   const Leak &Push, bool HandleIsKept) {
  ChainId Call = C.outermost(Push.Start);
  bool IsCreate = C.Chains.does(Call, Effect::Create);
  DiagnosticBuilder &D =
      C.warn(Path, Call,
             C.named("context", Call) + (IsCreate ? " created" : " pushed") +
                 " here is still on the stack " + C.whenLeaving(Path) +
                 (C.Chains.isOfPyCuda(Call) ? AbortsAtExit : StringRef()));
  if (Call != C.written(Call))
    D.note(C.written(Call), C.callName(Call) + " is called here");
  if (Push.IsCovered)
    D.mayResultFrom(Imbalance::ExtraPush);
  // An exit that loses the handle skips the destroy, and the pop with it.
  const Term &Handle = C.Terms[Push.Handle];
  if (!HandleIsKept &&
      (IsCreate || (Handle.Is == Term::Created && Path.Trace.Thrown)))
    D.yieldsTo(Check::ContextLeak,
               IsCreate ? Call : C.outermost(Handle.Origin));
  return D.yieldsToCallee();
}

//===--- A pop that some exits miss ---------------------------------------===//

/// A pop undoes the latest push, whichever it was written for. Where a push
/// above this one is itself missing its pop, that is the whole fault.
static bool isCoveredByOtherFault(const CheckContext &C,
                                  const Issue<MissingPop> &Missing) {
  const ir::Op *Above = C.Chains[Missing.CoveredBy].Op;
  // Likewise, a destroy pops only if its context is on top.
  bool IsBuried =
      Missing.IsCovered && C.Chains.does(Missing.Start, Effect::Create);
  return any_of(C.issues<MissingPop>(), [&](const Issue<MissingPop> &Other) {
    const ir::Op *Push = C.Chains[Other.Start].Op;
    return Other.In == Missing.In &&
           Other.Trace.Return == Missing.Trace.Return &&
           Push != C.Chains[Missing.Start].Op &&
           (Push == Above ||
            (IsBuried && C.Chains.does(Other.Start, Effect::Push)));
  });
}

static Exemption exempt(const CheckContext &C,
                        const Issue<MissingPop> &Missing) {
  bool MayAbort = C.Chains.isOfPyCuda(Missing.Start);
  if (Exemption Why = C.endsWithItsThread(Missing.In); Why && !MayAbort)
    return Why;
  if (Exemption Why = isUndoneLater(C, Missing.In, Missing.Start, mayPop))
    return Why;
  if (Exemption Why = isBeyondRepair(C, Missing))
    return Why;

  if (isCoveredByOtherFault(C, Missing))
    return "its pop was taken by a later push that lacks its own";
  if (Missing.HandleIsKept && !MayAbort &&
      C.Chains.does(Missing.Start, Effect::Create) &&
      C.E.Results.KeptInGlobal.contains(C.Chains.site(Missing.Start)) &&
      C.Entries.runsOncePerProcess(Missing.In))
    return "it is the context of the whole process";
  if (!Missing.IsLatent)
    return {};
  if (C.isPairedByCaller(Missing.Start) || C.isReliedOn(Missing.Start))
    return "the result tells the caller whether the context is pushed, and a "
           "caller acts on that";
  if (Missing.HandleIsKept)
    return Heuristic::SetsUpContext;
  if (hasPoppingTwin(C, Missing.In))
    return Heuristic::WrapperPair;
  return {};
}

static void checkMissingPop(CheckContext &C, const Issue<MissingPop> &Missing) {
  if (isMadeUpOrder(C, Missing.In) ||
      C.dismiss(Missing.Start, exempt(C, Missing)))
    return;
  bool IsNeverPopped = !Missing.Undo && !Missing.Trace.Thrown;
  Witness Path = Missing;
  // A caller's pop has shown that a callee leaves its push behind.
  if (IsNeverPopped)
    Path = {C.Chains[Missing.Start].In, {}, Missing.Unknown};
  DiagnosticBuilder &D =
      warnPush(C, Path, Missing, Missing.HandleIsKept)
          .assuming(Missing.IsLatent ? Aspect::Callers : Aspect::None)
          .notePath()
          .noteExit("without a pop");
  D.note(C.outermost(Missing.Undo), "on other paths it is popped here")
      .passesOn(Missing.Undo ? Imbalance::None : Imbalance::ExtraPush)
      .fixByUndoing(IsNeverPopped ? FixRequest::UndoAfterWork
                                  : FixRequest::UndoAtExits,
                    ObligationKind::Stack, Missing.Start);
  if (IsNeverPopped && any_of(C.E.Graph.order(), [&](ir::FunctionId F) {
        return C.Related.fileOf(F) == C.Related.fileOf(Path.In) &&
               pops(C.E.summary(F));
      }))
    D.toConfirm(D.At, "no other function is meant to pop this");
  // A number is a status, but a truth value may say that the context is pushed.
  else if (IsNeverPopped ||
           (Missing.IsLatent && C.E.Program[Missing.In]->Result !=
                                    ir::Function::ResultKind::Integer))
    D.toConfirmOfCallers(D.At, "pops the context, or goes on to work in it");
}

//===--- A push that every exit leaves ------------------------------------===//

static Exemption exemptObject(const CheckContext &C,
                              const Issue<LeftPushed> &Left,
                              const Scenario &Plan) {
  if (C.Related.anyOf(C.Related.members(Plan.Record), pops))
    return Heuristic::WrapperPair;
  if (!C.Related.seesAllMembers(Plan.Record))
    return "some member functions of the type have no body in sight";
  if (C.Related.hasGlobalObject(Plan.Record) ||
      C.Entries.runsOncePerProcess(Plan.Constructor))
    return "the object is made once, for the life of the process";
  if (Plan.Destructor == ir::NoFunction && C.isPairedByCaller(Left.Start))
    return "a caller pops it";
  return {};
}

static void checkObject(CheckContext &C, const Issue<LeftPushed> &Left,
                        const Scenario &Plan) {
  if (Plan.Is != Scenario::Lifetime || Left.Trace.Failure ||
      !C.E.Program[Plan.Constructor]->HasThis ||
      C.dismiss(Left.Start, exemptObject(C, Left, Plan)))
    return;
  DiagnosticBuilder &D = warnPush(C, Left, Left, Left.HandleIsKept)
                             .assuming(Aspect::FinalPop | Aspect::Siblings)
                             .passesOn(Imbalance::ExtraPush);
  if (Plan.Destructor == ir::NoFunction)
    D.assuming(Aspect::Callers);
  else
    D.noteFunction(Plan.Destructor,
                   C.functionName(Plan.Destructor) + " does not pop it")
        .fixInTeardown(ObligationKind::Stack, Left.Start, Plan.Destructor);
}

/// A create may leave its context current. But a destroy pops only the top, and
/// one pop does not undo both the create and a push of the same context.
static void checkCreate(CheckContext &C, const Issue<LeftPushed> &Left) {
  if (Left.SecondPush && !Left.ContextIsDestroyed &&
      C.wrapped(Left.SecondPush) == Left.SecondPush &&
      C.wrapped(Left.Start) == Left.Start) {
    ChainId Undo = C.E.Results.Partners.lookup(C.Chains[Left.Start].Op);
    if (C.isReliedOn(Left.Start) || C.Chains.does(Undo, Effect::Pop))
      return;
    C.warn(Left, Left.SecondPush,
           C.named("context", Left.SecondPush) +
               " pushed here is current already, so one pop leaves it on the "
               "stack " +
               C.whenLeaving(Left))
        .assuming(Aspect::FinalPop | Aspect::Callers)
        .note(Left.Start, "the create has pushed it")
        .noteFailure()
        .fixWith(FixRequest::RemoveCall, Left.SecondPush)
        .toConfirmOfCallers(Left.SecondPush,
                            "works in the context that is left");
    return;
  }
  Frequency Runs = C.Entries.frequency(Left.In);
  if (Left.ContextIsDestroyed && Runs != Frequency::OncePerProcess &&
      Runs != Frequency::OncePerThread && !C.isPairedByCaller(Left.Start))
    warnPush(C, Left, Left, Left.HandleIsKept)
        .assuming(Aspect::FinalPop | Aspect::Callers)
        .noteFailure()
        .noteExit("with the destroyed context still on it");
}

/// Such a push is a wrapper's contract, unless the function only needed it for
/// its own work.
static Exemption exemptFunction(const CheckContext &C,
                                const Issue<LeftPushed> &Left) {
  const ir::Function &Body = *C.E.Program[Left.In];
  Frequency Runs = C.Entries.frequency(Left.In);
  if (C.isPairedByCaller(Left.Start))
    return "a caller pops it";
  if (C.isReliedOn(Left.Start))
    return "a caller goes on to work in the context";
  if (Body.isConstructor())
    return "a constructor is judged together with its destructor";
  if (Body.Is == Role::StaticInitializer || Runs == Frequency::OncePerThread)
    return "it runs once for its thread, whose stack ends with it";
  if (!Left.Worked && Runs != Frequency::Repeatedly)
    return "the function does no CUDA work after it, so it is a wrapper";
  if (Left.HandleIsKept ||
      (Left.OwnsContext && Runs == Frequency::OncePerProcess))
    return Heuristic::SetsUpContext;
  if (hasPoppingTwin(C, Left.In))
    return Heuristic::WrapperPair;
  return {};
}

static void checkLeftPushed(CheckContext &C, const Issue<LeftPushed> &Left) {
  const Scenario *Plan = C.E.scenario(Left.In);
  if (C.dismiss(Left.Start, C.Chains.isOfPyCuda(Left.Start) && Left.SecondPush
                                ? Exemption()
                                : C.endsWithItsThread(Left.In)) ||
      C.dismiss(Left.Start, isUndoneLater(C, Left.In, Left.Start, mayPop)))
    return;
  if (C.Chains.does(Left.Start, Effect::Create))
    return Plan ? void() : checkCreate(C, Left);
  if (Plan)
    return checkObject(C, Left, *Plan);
  // A push that is blamed on a callee has its issue there.
  if (C.Chains[Left.Start].In != Left.In ||
      C.dismiss(Left.Start, exemptFunction(C, Left)))
    return;
  DiagnosticBuilder &D = warnPush(C, Left, Left, Left.HandleIsKept)
                             .assuming(Aspect::FinalPop | Aspect::Callers)
                             .passesOn(Imbalance::ExtraPush)
                             .noteFailure()
                             .noteExit("without a pop");
  D.fixByUndoing(FixRequest::UndoAfterWork, ObligationKind::Stack, Left.Start)
      .toConfirmOfCallers(D.At, "pops the context, or goes on to work in it");
  ChainId Push = C.written(Left.Start);
  if (!C.isPairedByCaller(Push))
    D.orInHelper(
        C.named("context", Push) + " pushed here is popped neither by " +
        C.functionName(C.Chains[Push].In) + " nor by any of its callers");
}

//===--- A pop with no push -----------------------------------------------===//

/// The pop may be meant for a context that a caller has pushed.
static Exemption exempt(const CheckContext &C, const Issue<UnmatchedPop> &Pop) {
  if (C.isPairedByCaller(Pop.Call))
    return "a caller has pushed what it pops";
  if (C.E.Program[Pop.In]->Is == Role::Destructor)
    return "a destructor is judged together with its constructors";
  // A pop-only wrapper may wait for its work, but it starts none.
  bool IsWrapper = !Pop.Disputed && !(C.Entries.isRoot(Pop.In) &&
                                      C.E.summary(Pop.In).IsProductive);
  if (!Pop.AfterOwn && (IsWrapper || !Pop.AfterWork))
    return "the function is a wrapper, so its callers are to push";
  if (any_of(C.Related.siblings(Pop.In), [&](ir::FunctionId F) {
        return C.Entries.isRoot(F) && !C.Entries.mayBeThreadEntry(F) &&
               leavesPush(C.E.summary(F));
      }))
    return Heuristic::WrapperPair;
  return {};
}

static void checkUnmatchedPop(CheckContext &C, const Issue<UnmatchedPop> &Pop) {
  bool MayBeCallers = !Pop.Meant && !Pop.HasNoCaller;
  if (isMadeUpOrder(C, Pop.In))
    return;
  if (MayBeCallers &&
      (C.E.scenario(Pop.In) ? !Pop.AfterOwn
                            : C.dismiss(Pop.Call, exempt(C, Pop))))
    return;
  ChainId Chain = Pop.ConsumingCall ? Pop.ConsumingCall : Pop.Call;
  ChainId Call =
      C.Chains.isOfPyCuda(Chain) ? C.written(Chain) : C.wrapped(Chain);
  DiagnosticBuilder &D = C.warn(
      Pop, Call,
      Pop.ConsumingCall
          ? "this pop takes a context that the caller pushed, and the caller "
            "pops it again"
          : Twine(Pop.Meant ? "this pop is reached without its push"
                            : "this pop has no push") +
                (Pop.HasNoCaller ? (C.Chains.isOfPyCuda(Chain)
                                        ? ", so it raises \"cannot pop "
                                          "non-current context\""
                                        : ", so it fails on the empty stack")
                                 : ", so it removes the caller's context"));
  if (MayBeCallers)
    D.assuming(Aspect::Callers);
  if (Pop.AfterOwn)
    D.mayResultFrom(Imbalance::ExtraPop);
  // It may be meant for the push of another thread.
  else if (C.Chains.isOfPyCuda(Chain) && !Pop.Meant)
    D.mayResultFrom(Imbalance::ExtraPush);
  if (!Pop.Meant || C.Chains[C.written(Chain)].In != Pop.In)
    D.passesOn(Imbalance::ExtraPop);
  if (!Pop.Meant && !Pop.AfterOwn)
    D.assuming(Aspect::Current);
  // Pushes and pops that differ in number go wrong both ways.
  if (Pop.Meant && !Pop.Trace.Failure)
    D.yieldsTo(Check::PushPop, C.outermost(Pop.Meant));
  // A pop may have been written in place of the destroy.
  for (const Issue<LeftHeld> &Left : C.issues<LeftHeld>())
    if (Pop.AfterOwn && Left.In == Pop.In &&
        C.Terms[Left.Handle].Is == Term::Created)
      D.yieldsTo(Check::ContextLeak, C.outermost(Left.Start));
  D.yieldsToCallee().notePath().noteCallers(Chain, Call);
  if (Pop.ConsumingCall)
    D.note(C.outermost(Pop.Call), "the caller's pop is here");
  else if (Pop.Meant)
    D.note(C.outermost(Pop.Meant), "on other paths the push is here");
  if (Pop.Meant && !Pop.ConsumingCall)
    D.fixWith(FixRequest::UndoOnlyIfDone, C.outermost(Pop.Call),
              C.outermost(Pop.Meant));
  else
    D.fixWith(FixRequest::RemoveCall, Call)
        .toConfirm(Call, "this pop is one too many, and no push is missing");
}

//===--- Guards and restores ----------------------------------------------===//

static void checkTemporaryGuard(CheckContext &C, ChainId Id) {
  const CallChain &Call = C.Chains[Id];
  const ir::Unit *Unit = C.E.Program[Call.In].In;
  ir::FunctionId Constructor = C.E.Program.findFunction(Unit, Call.Op->Callee);
  if (!C.E.hasSummary(Constructor) || !leavesPush(C.E.summary(Constructor)))
    return;
  const auto *Type = C.E.Program.findRecord(C.E.Program[Constructor]->Owner);
  ir::FunctionId Destructor =
      Type ? C.E.Program.findFunction(Unit, (*Type)->Destructor)
           : ir::NoFunction;
  if (C.E.hasSummary(Destructor) && pops(C.E.summary(Destructor)))
    C.warn({Call.In}, Id,
           "this '" + (*Type)->Name +
               "' is an unnamed temporary, so it pops its context at once")
        .noteFunction(Destructor,
                      "the destructor runs at the end of the statement")
        .fixWith(FixRequest::NameGuard, Id);
}

static DiagnosticBuilder &warnSet(CheckContext &C, const Witness &Path,
                                  ChainId Set, ChainId At) {
  DiagnosticBuilder &D = C.warn(Path, At,
                                C.named("context", Set) +
                                    " set here still replaces the caller's " +
                                    C.whenLeaving(Path));
  if (At != C.wrapped(Set))
    D.note(C.written(Set), C.callName(Set) + " is called here");
  return D.notePath();
}

static void checkMissingRestore(CheckContext &C,
                                const Issue<MissingRestore> &Missing) {
  if (C.Chains.does(Missing.Set, Effect::SetCurrent) &&
      !C.dismiss(Missing.Set, C.endsWithItsThread(Missing.In)))
    // A helper that sets the context is not at fault, and may have other
    // callers.
    warnSet(C, Missing, Missing.Set, C.outermost(Missing.Set))
        .noteExit("without restoring it")
        .note(C.outermost(Missing.Restore),
              "on other paths it is restored here")
        .fixByUndoing(FixRequest::UndoAtExits, ObligationKind::Set,
                      Missing.Set);
}

/// An entry sets its family's context for its own work, where most of the
/// others put their caller's back.
static void checkSetAmidRestores(CheckContext &C, const Activator &Setter) {
  ir::FunctionId F = Setter.Function;
  if (Setter.Restores || !Setter.Works ||
      !C.Chains.does(Setter.Call, Effect::SetCurrent) ||
      !C.Family.isOnItsOwn(F) || C.E.Program[F]->isConstructor())
    return;
  SmallVector<const Activator *> Siblings =
      C.Family.workingSiblings(F, Stored::Context);
  size_t Restoring = count_if(Siblings, std::mem_fn(&Activator::Restores));
  if (!Restoring)
    return;
  if (Restoring <= Siblings.size() - Restoring) {
    C.dismiss(Setter.Call, Heuristic::CallersContext);
    return;
  }
  const Activator &Sibling =
      **find_if(Siblings, std::mem_fn(&Activator::Restores));
  for (const State &Outcome : C.E.summary(F).Outcomes)
    if (Outcome.Past.LastSet == Setter.Call && Outcome.Past.WorkedSinceSet &&
        Outcome.Owned.Held.empty() && Outcome.Owned.CallerEffects.size() == 1)
      warnSet(C, {F, Outcome.Trace, Outcome.Past.Unknown}, Setter.Call,
              C.wrapped(Setter.Call))
          .assuming(Aspect::Ownership | Aspect::FinalPop | Aspect::Callers)
          .note(C.outermost(Sibling.Call),
                C.functionName(Sibling.Function) +
                    " makes it current here, and then puts its caller's back")
          .fixWith(FixRequest::UndoAfterWork, Setter.Call);
}

static void checkRestores(CheckContext &C, ir::FunctionId F) {
  const ir::Function &Body = *C.E.Program[F];
  // A constructor may leave that to its destructor.
  if (!C.Entries.isRoot(F) || C.Entries.mayBeThreadEntry(F) ||
      Body.isConstructor() || Body.Is >= Role::Destructor)
    return;
  for (const State &Outcome : C.E.summary(F).Outcomes)
    for (const CallerEffect &Set : Outcome.Owned.CallerEffects)
      if (Set.Is == CallerEffect::Set &&
          C.Chains.does(Set.Call, Effect::SetCurrent))
        warnSet(C, {F, Outcome.Trace, Outcome.Past.Unknown}, Set.Call,
                C.wrapped(Set.Call))
            .assuming(Aspect::Ownership | Aspect::Callers)
            .fixWith(FixRequest::UndoAfterWork, Set.Call)
            .toConfirmOfCallers(Set.Call, "goes on to work in the context");
}

void checkPushPop(CheckContext &C) {
  for (const Issue<MissingPop> &Missing : C.issues<MissingPop>())
    checkMissingPop(C, Missing);
  for (const Issue<LeftPushed> &Left : C.issues<LeftPushed>())
    checkLeftPushed(C, Left);
  checkStacksAtExit(C);
  // Of two diagnostics at one call the first is kept, and these say more.
  for (bool IsMeant : {true, false})
    for (const Issue<UnmatchedPop> &Pop : C.issues<UnmatchedPop>())
      if ((Pop.Meant || Pop.HasNoCaller) == IsMeant)
        checkUnmatchedPop(C, Pop);
  for (ChainId Id : C.Chains.withEffect())
    if (!C.Chains[Id].Inner && C.Chains[Id].Op->has(ir::Op::Discarded))
      checkTemporaryGuard(C, Id);
  for (const Issue<MissingRestore> &Missing : C.issues<MissingRestore>())
    checkMissingRestore(C, Missing);
  for (const Activator &Setter : C.Family.activators())
    checkSetAmidRestores(C, Setter);
  if (C.Options.RequireRestore)
    for (ir::FunctionId F : C.E.Graph.order())
      checkRestores(C, F);
}

} // namespace cudactx::rules
