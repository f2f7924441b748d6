// What becomes of PyCUDA's stack when a script or a thread ends.

#include "rules/PythonExits.h"

using namespace llvm;

namespace cudactx::rules {

using api::Effect;
using ir::FunctionId;

bool mayPop(const Summary &S) {
  return S.Is != Summary::Complete || S.hasEffect(CallerEffect::Pop) ||
         S.hasEffect(CallerEffect::Destroy) ||
         any_of(S.Outcomes, [](const State &O) {
           return O.Past.Unknown.find(Aspect::Stack);
         });
}

Exemption isUndoneLater(const CheckContext &C, FunctionId In, ChainId Call,
                        Relations::SummaryTest Undoes) {
  if (!C.isPython(In))
    return {};
  if (C.Chains.isImport(Call))
    return "the module pops its context at exit";
  for (const State &Outcome : C.E.summary(In).Outcomes)
    for (const ExitHandler &Handler : Outcome.AtExit.List)
      if (Handler.Function == ir::NoFunction ||
          Undoes(C.E.summary(Handler.Function)))
        return "an exit handler may undo it";
  for (ChainId Link = C.Chains[Call].Inner; Link; Link = C.Chains[Link].Inner) {
    const auto *Class =
        C.E.Program.findRecord(C.E.Program[C.Chains[Link].In]->Owner);
    FunctionId Finalizer =
        Class ? C.E.Program.findFunction(Class->In, (*Class)->Destructor)
              : ir::NoFunction;
    if (Finalizer != ir::NoFunction && !C.E.scenario(In) &&
        Undoes(C.E.summary(Finalizer)))
      return "the object's '__del__' undoes it";
  }
  return {};
}

Exemption isBeyondRepair(const CheckContext &C, const Witness &Path) {
  const PathTrace &Trace = Path.Trace;
  if (!C.isPython(Path.In) || !Trace.Thrown || C.exitsProcess(Trace.Thrown))
    return {};
  const CallChain &Thrown = C.Chains[Trace.Thrown];
  if (!Thrown.Inner && !Thrown.Op->has(ir::Op::RejectsChoice))
    return {};
  if (Trace.Failure && !C.Chains[Trace.Failure].Api)
    return "a callee only passes on a failure, and any call may have one";
  // Far from the call, what is raised guards against what its caller never
  // does.
  if (!Trace.Failure && C.Chains[Thrown.Inner].Inner)
    return "only a callee of a callee raises";
  for (FunctionId F : C.Entries.withCallers(Path.In))
    if (C.Entries.isMain(F) && C.E.Program[F].In == C.E.Program[Path.In].In &&
        C.Entries.runsOncePerProcess(Path.In) &&
        any_of(C.E.summary(F).Outcomes,
               [](const State &O) { return O.Leaves == Exit::Throw; }))
      return Thrown.Inner ? "a callee's exception ends the script in any case"
                          : "an unknown option ends the script in any case";
  return {};
}

/// A callback, or a method that an unknown object may have, can run at any
/// time.
static bool hasPoppingEntry(const CheckContext &C, FunctionId In) {
  const ir::Unit &Own = *C.E.Program[In].In;
  return any_of(C.E.Graph.order(), [&](FunctionId F) {
    const ir::Function &Body = *C.E.Program[F];
    return (C.E.Graph.isAddressTaken(F) ||
            Body.Is == ir::Function::Role::Destructor) &&
           (C.Entries.isMain(In) ? is_contained(C.E.Program[F].In->Targets,
                                                Own.Files.front().Path)
                                 : ir::shareTarget(*C.E.Program[F].In, Own)) &&
           C.E.Graph.reachesCuda(F) &&
           (C.E.summary(F).hasEffect(CallerEffect::Pop) ||
            C.E.summary(F).endsContext() || !C.E.hasSummary(F));
  });
}

/// Whether nothing that follows the call, on the way to \p Until, uses CUDA or
/// gets a result that may be on the GPU.
static bool isLastWork(const CheckContext &C, ChainId Chain, ChainId Until) {
  for (ChainId Link = Chain; Link != Until; Link = C.Chains[Link].Inner) {
    ir::Defined<ir::Function> Caller = C.E.Program[C.Chains[Link].In];
    FunctionId Callee = C.firstCallee(Link);
    if (!C.Entries.runsAtMostOnce(Callee) ||
        (C.E.Program[Callee]->Result != ir::Function::ResultKind::Void &&
         C.E.Program[Callee]->Name != "main"))
      return false;
    for (const ir::Block &B : Caller->Blocks)
      for (const ir::Op &Op : B.Ops)
        if (Op.Loc.File == C.Chains[Link].Op->Loc.File &&
            Op.Loc.Offset > C.Chains[Link].Op->Loc.Offset &&
            Op.Is >= ir::Op::Call)
          return false;
  }
  return true;
}

static void checkLeftOver(CheckContext &C, FunctionId F, const State &Outcome,
                          const StackEntry &Entry) {
  bool IsMain = C.Entries.isMain(F);
  if (C.dismiss(Entry.Call, IsMain || C.Chains.isImport(Entry.Call)
                                ? isUndoneLater(C, F, Entry.Call, mayPop)
                                : Exemption()) ||
      C.dismiss(Entry.Call, hasPoppingEntry(C, F)
                                ? "code out of sight may call what pops it"
                                : nullptr))
    return;
  Witness Path{F, Outcome.Trace, Outcome.Past.Unknown};
  Path.Unknown.add(Entry.Unsure, Aspect::Subject);
  ChainId Call = C.written(Entry.Call);
  DiagnosticBuilder &D = C.warn(
      Path, Call,
      C.named("context", Call) +
          (C.Chains.does(Call, Effect::Create) ? " created" : " pushed") +
          " here is still on the stack when the " +
          (IsMain ? "script" : "thread") + " ends" + AbortsAtExit);
  D.assuming(Aspect::FinalPop | Aspect::Ownership)
      .noteFailure()
      .noteCallers(Entry.Call, Call)
      .passesOn(Imbalance::ExtraPush);
  for (const Issue<LeftPushed> &Left : C.issues<LeftPushed>())
    if (Left.SecondPush && C.Chains.site(Left.Start) == C.Chains.site(Call))
      D.yieldsTo(Check::PushPop, Left.SecondPush);
  for (ChainId Link = Entry.Call; Link != Call; Link = C.Chains[Link].Inner)
    D.yieldsTo(Check::PushPop, Link);
  // SystemExit leaves a script by the same return as its end does.
  ChainId Undo = C.E.Results.Partners.lookup(C.Chains[Entry.Call].Op);
  if (Undo && C.Chains[Undo].In == F && Entry.Call == Call) {
    FixRequest &Request =
        D.note(C.outermost(Undo), "on other paths it is popped here")
            .fixWith(FixRequest::UndoAtExits, Call)
            .Result.Request;
    Request.Undos = {C.site(Undo)};
    Request.IsSkippedByException = true;
    return;
  }
  if (!Entry.Worked && !Entry.Suspect)
    return;
  D.fixWith(FixRequest::UndoAfterWork, Call);
  if (!isLastWork(C, Entry.Call, Call))
    D.toConfirm(Call, "nothing works in the context once " +
                          C.functionName(C.Chains[Call].In) + " has returned");
}

std::pair<ChainId, ChainId> findPopOfImport(const CheckContext &C,
                                            FunctionId F) {
  for (ChainId Import : C.Chains.withEffect())
    if (C.Chains[Import].In == F && C.Chains.isImport(Import))
      if (ChainId Pop = C.E.Results.Partners.lookup(C.Chains.site(Import));
          Pop && C.Chains[Pop].In == F)
        return {Import, Pop};
  return {};
}

/// The exit handler of autoinit pops whatever is on top, and must find one.
static void checkHandlerOfImport(CheckContext &C, FunctionId Main) {
  const States &Outcomes = C.E.summary(Main).Outcomes;
  const auto *Outcome = find_if(Outcomes, [](const State &O) {
    return O.Leaves == Exit::Return && !O.Trace.Failure;
  });
  if (Outcome == Outcomes.end() || any_of(Outcomes, [](const State &O) {
        return O.Leaves == Exit::Return && !O.Owned.Stack.empty();
      }))
    return;
  auto [Import, Pop] = findPopOfImport(C, Main);
  if (!Pop)
    return;
  ChainId Call = C.written(Pop);
  C.warn({Main, Outcome->Trace, Outcome->Past.Unknown}, Call,
         C.callName(Call) + " takes " + C.named("context", Import) +
             " off the stack, so that module's exit handler fails with "
             "\"cannot pop non-current context\"")
      .assuming(Aspect::Stack | Aspect::Ownership)
      .yieldsTo(Check::DestroyInDestructor, Call)
      .noteCallers(Pop, Call)
      .note(C.written(Import), "it is pushed here, and is to stay until exit")
      .fixWith(FixRequest::RemoveCall, Call)
      .toConfirm(Call, "the context may stay current");
}

void checkStacksAtExit(CheckContext &C) {
  for (FunctionId F : C.E.Graph.order()) {
    if (!C.isPython(F))
      continue;
    if (C.Entries.isMain(F))
      checkHandlerOfImport(C, F);
    else if (!C.Entries.mayBeThreadEntry(F))
      continue;
    // The exit handler of autoinit pops whatever has taken its place.
    bool HasSparePop = C.Entries.isMain(F) && findPopOfImport(C, F).second;
    for (const State &Outcome : C.E.summary(F).Outcomes)
      for (const StackEntry &Entry : Outcome.Owned.Stack)
        if (C.Chains.isOfPyCuda(Entry.Call) &&
            !(HasSparePop && &Entry == &Outcome.Owned.Stack.back()))
          checkLeftOver(C, F, Outcome, Entry);
  }
}

} // namespace cudactx::rules
