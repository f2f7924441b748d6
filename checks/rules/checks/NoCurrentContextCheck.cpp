// no-current-context: a call that needs a context, on an empty stack or in an
// entry that does not make its family's context current.

#include "rules/PythonExits.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cudactx::rules {

using api::Effect;

/// A guard that is an unnamed temporary is the fault behind the empty stack.
static void yieldToTemporaryGuards(const CheckContext &C, ChainId Use,
                                   DiagnosticBuilder &D) {
  for (ChainId Link = Use; Link; Link = C.Chains[Link].Inner) {
    ir::Defined<ir::Function> In = C.E.Program[C.Chains[Link].In];
    for (const ir::Block &B : In->Blocks)
      for (const ir::Op &Op : B.Ops)
        if (Op.has(ir::Op::Discarded))
          D.yieldsTo(Check::PushPop, Site{In.In, In.Item, &Op});
  }
}

/// The retain with which a function on the way prepares for the call.
static ChainId retainBefore(const CheckContext &C, ChainId Call) {
  if (!Call)
    return NoChain;
  const CallChain &Use = C.Chains[Call];
  auto Retains =
      to_vector(make_filter_range(C.Contexts.Starts, [&](ChainId Start) {
        return C.Chains[Start].In == Use.In &&
               C.Chains.does(Start, Effect::Retain);
      }));
  return Retains.size() == 1 &&
                 C.Chains[Retains[0]].Op->Loc.Offset < Use.Op->Loc.Offset
             ? Retains[0]
             : retainBefore(C, Use.Inner);
}

/// A thread is to work in the context of the function that starts it.
static void offerStartersContext(const CheckContext &C, ChainId Spawn,
                                 DiagnosticBuilder &D) {
  D.fixWith(FixRequest::Activate, C.Chains[Spawn].Inner);
  if (ChainId Current = C.E.Results.CurrentAtSpawn.lookup(C.Chains[Spawn].Op)) {
    D.withModel(C.written(Current), /*Restores=*/false);
    return;
  }
  for (const Activator *Other :
       C.Family.siblings(C.Chains[Spawn].In, Stored::Context))
    D.withModel(Other->Call, Other->Restores);
  if (!C.isPython(C.Chains[Spawn].In))
    return;
  // A script that has just one context means that.
  SetVector<ChainId> Starts;
  for (ChainId Start : C.Contexts.Starts)
    if (ir::shareTarget(*C.E.Program[C.Chains[Start].In].In,
                        *C.E.Program[C.Chains[Spawn].In].In))
      Starts.insert(C.written(Start));
  if (Starts.size() == 1)
    D.withModel(Starts.front(), /*Restores=*/false);
}

/// A decoder's settings are not followed, so a lock that is made in the same
/// file is taken to be among them.
static Exemption exemptLockedDecoder(const CheckContext &C, ChainId Use) {
  const CallChain &Call = C.Chains[C.written(Use)];
  auto MakesLock = [&](ir::FunctionId F) {
    return C.Related.fileOf(F) == C.Related.fileOf(Call.In) &&
           makesCall(*C.E.Program[F], [](const api::Semantics &Api) {
             return Api.has(api::MakesVideoLock);
           });
  };
  if (Call.Api->has(api::TakesVideoLock) &&
      any_of(C.E.Graph.order(), MakesLock))
    return "a decoder with a lock makes the lock's context current itself";
  return {};
}

static void report(CheckContext &C, const Issue<EmptyStack> &Empty) {
  if (C.dismiss(Empty.Call, exemptLockedDecoder(C, Empty.Call)))
    return;
  ChainId Spawn = C.spawn(Empty.Call);
  bool IsOnNewThread = Spawn != NoChain;
  StringRef Why;
  if (Empty.AfterPop)
    Why = " any more";
  else if (IsOnNewThread)
    Why = " on a new thread";
  else if (Empty.Retain)
    Why = " after a retain with no push";
  ChainId Call = C.written(Empty.Call);
  DiagnosticBuilder &D =
      C.warn(Empty, Call,
             C.callName(Call) + " fails here" +
                 (C.Chains.isOfPyCuda(Call) ? " with \"invalid device context\""
                                            : "") +
                 ", as no context is current" + Why);
  D.causedBy(C.E.Program[IsOnNewThread ? C.firstCallee(Spawn) : Empty.In].Item);
  yieldToTemporaryGuards(C, Empty.Call, D);
  if (Empty.AfterPop && C.isPython(Empty.In))
    for (Check Other : {Check::PushPop, Check::DestroyInDestructor})
      D.yieldsTo(Other, C.written(findPopOfImport(C, Empty.In).second));

  ChainId OwnRetain = IsOnNewThread  ? retainBefore(C, C.Chains[Spawn].Inner)
                      : Empty.Retain ? Empty.Retain
                                     : retainBefore(C, Empty.Call);
  if (ChainId Retain = OwnRetain ? OwnRetain : Empty.Retain;
      Retain && !Empty.AfterPop) {
    D.noteCall(
        Retain,
        C.Chains.isImport(Retain)
            ? "the import makes its context current only on its own thread"
            : "retaining a context does not make it current");
  }
  ir::FunctionId User = C.Chains[Call].In;
  SmallVector<const Activator *> Siblings =
      C.Family.workingSiblings(User, Stored::Context);
  if (!IsOnNewThread && !Siblings.empty() &&
      (!OwnRetain || C.Chains[C.written(OwnRetain)].In != User)) {
    D.fixWith(FixRequest::Activate, Call);
    for (const Activator *Other : Siblings)
      D.withModel(Other->Call, Other->Restores);
  } else if (OwnRetain && !Empty.AfterPop) {
    D.fixWith(FixRequest::PushAfterRetain, C.written(OwnRetain));
  } else if (IsOnNewThread && !Empty.AfterPop) {
    offerStartersContext(C, Spawn, D);
  }
  D.noteFailure().noteCallers(Empty.Call, Call);
}

/// A function may hold a reference just to keep its caller's context alive. But
/// if what it makes outlives the reference, it means to work in that context.
static void check(CheckContext &C, const Issue<UnusedRetain> &Unused) {
  ChainId Release = C.E.Results.Partners.lookup(C.Chains[Unused.Retain].Op);
  bool IsKept = any_of(C.E.summary(Unused.In).Outcomes, [&](const State &O) {
    return !O.LooksFailed && O.Owned.Held.empty() &&
           any_of(O.Store.Cells, [&](Cell Stored) {
             const Term &Value = C.Terms[Stored.Value];
             return Value.Is == Term::Resource && Value.Origin == Unused.Call &&
                    !is_contained(O.Freed, Stored.Value);
           });
  });
  if (!IsKept || !Release || C.Chains[Release].In != Unused.In ||
      C.dismiss(Unused.Call,
                C.Family.isCoveredOnSomePath(Unused.Call) ||
                        C.Family.isCovered(Unused.In)
                    ? "a context is made current for it on other paths"
                    : nullptr))
    return;
  ChainId Call = C.written(Unused.Call);
  C.warn(Unused, Call,
         C.callName(Call) +
             " fails unless the caller has a context current, as "
             "the one that is retained for it is never pushed")
      .assuming(Aspect::Callers)
      .causedBy(C.E.Program[Unused.In].Item)
      .noteCall(Unused.Retain, "retaining a context does not make it current")
      .noteFailure()
      .noteCallers(Unused.Call, Call)
      .fixWith(FixRequest::PushAfterRetain, C.written(Unused.Retain));
}

//===--- Entries that skip their family's context -------------------------===//

static bool isInCallersContext(const CheckContext &C, const Requirement &Use) {
  const api::Semantics &Api = *C.Chains[Use.Call].Api;
  const Term &Context = C.Terms[Use.Subject];
  // After a failed push the missing context is only a consequence.
  const api::Semantics *Failed = C.Chains[Use.Failure].Api;
  return Use.Is == Requirement::Current && Context.Is == Term::EntryStack &&
         Context.Number == 0 && !Api.isRuntimeWork() &&
         Api.Does != Effect::Probe && Api.Does != Effect::Attach &&
         Api.Does != Effect::Parse && !(Failed && Failed->changesOwnership());
}

/// A parser's callbacks run inside the call that feeds it.
static Exemption exemptParserCallback(const CheckContext &C, ir::FunctionId F) {
  if (!C.E.Graph.isAddressTaken(F))
    return {};
  auto Functions =
      make_filter_range(C.E.Graph.order(), [&](ir::FunctionId Other) {
        return C.Related.fileOf(Other) == C.Related.fileOf(F);
      });
  bool IsCallback = any_of(Functions, [&](ir::FunctionId Maker) {
    return is_contained(C.E.Graph.callees(Maker), F) &&
           none_of(C.Entries.callers(F),
                   [&](const auto &Call) { return Call.Caller == Maker; }) &&
           makesCall(*C.E.Program[Maker], [](const api::Semantics &Api) {
             return Api.Does == Effect::MakeParser;
           });
  });
  auto FeedsWithNone = [&](ir::FunctionId Entry) {
    return C.Family.isOnItsOwn(Entry) &&
           any_of(C.E.summary(Entry).Requirements, [&](const Requirement &Use) {
             return Use.Is == Requirement::Current &&
                    C.Chains.does(Use.Call, Effect::Parse) &&
                    !Use.Unknown.find(Aspect::Activation);
           });
  };
  if (IsCallback && none_of(Functions, FeedsWithNone))
    return "it is a parser's callback, and no entry in sight feeds the parser "
           "without a context";
  return {};
}

/// The video calls that are not known to fail count only where the family makes
/// others of their library in its context.
static bool isExpectedByFamily(const CheckContext &C,
                               const SkippedActivation &Skipped) {
  uint8_t Library = C.Chains[Skipped.Use->Call].Api->Library;
  SmallVector<const Activator *> Siblings =
      C.Family.siblings(Skipped.Member, Stored::Context);
  return any_of(C.issues<CoveredWork>(), [&](const Issue<CoveredWork> &Work) {
    const api::Semantics &Api = *C.Chains[Work.Call].Api;
    return Api.Library == Library && Api.Needs == api::Need::Expected &&
           (Work.In == Skipped.Member ||
            any_of(Siblings, [&](const Activator *Other) {
              return Other->Function == Work.In;
            }));
  });
}

static void report(CheckContext &C, const SkippedActivation &Skipped) {
  const Requirement &Use = *Skipped.Use;
  ChainId Call = C.written(Use.Call);
  bool Fails = C.Chains[Call].Api->Needs == api::Need::Context;
  if (C.dismiss(Use.Call, Skipped.Excuse) ||
      C.dismiss(Use.Call, exemptParserCallback(C, Skipped.Entry)) ||
      C.dismiss(Use.Call, exemptLockedDecoder(C, Use.Call)) ||
      (!Fails && !isExpectedByFamily(C, Skipped)))
    return;
  const Activator &Sibling = *Skipped.Sibling;
  DiagnosticBuilder &D = C.warn(
      witnessOf(Skipped.Entry, Use), Skipped.At,
      C.callName(Call) +
          (Fails ? " fails unless the caller has a context current, as "
                 : " runs in whatever context the caller has, if any, as ") +
          C.functionName(Skipped.Member) + " does not make " +
          C.storedName(Sibling) + " current for it");
  D.Result.Shown.IsAdvisory = !Fails;
  yieldToTemporaryGuards(C, Use.Call, D);
  C.offerActivation(D, Skipped);
  D.assuming(Aspect::Activation | Aspect::Callers)
      .causedBy(C.E.Program[Skipped.Member].Item)
      .noteFailure()
      .noteWayTo(Use.Call)
      .note(C.outermost(Sibling.Call),
            C.functionName(Sibling.Function) +
                (C.Chains.does(Sibling.Call, Effect::Create)
                     ? " creates it here, and pops it"
                     : " makes it current here"));
}

/// Unlike a free, the close of another process's memory needs the context that
/// it was opened in. If the file always pushes that, it cannot rely on its
/// callers for it.
static void checkBareClose(CheckContext &C, ir::FunctionId Entry,
                           const Requirement &Use) {
  ChainId Call = C.written(Use.Call);
  const api::Semantics &Api = *C.Chains[Call].Api;
  auto Opens = [&](ChainId Other) {
    return C.Chains.does(Other, Effect::Make) &&
           C.Chains[Other].Api->Kind == Api.Kind &&
           C.Related.fileOf(C.Chains[C.written(Other)].In) ==
               C.Related.fileOf(C.Chains[Call].In);
  };
  auto Work = C.issues<CoveredWork>();
  const auto *Open =
      find_if(Work, [&](const CoveredWork &W) { return Opens(W.Call); });
  if (Api.Kind != api::Resource::Memory || Open == Work.end() ||
      any_of(C.E.summary(Open->In).Outcomes,
             [](const State &O) { return O.Past.LastSet; }) ||
      C.Family.isCoveredOnSomePath(Use.Call) ||
      any_of(C.E.summary(Entry).Requirements, [&](const Requirement &Other) {
        return isInCallersContext(C, Other) && Opens(Other.Call);
      }))
    return;
  C.warn(witnessOf(Entry, Use), Call,
         C.callName(Call) +
             " fails unless the caller has a context current, as " +
             C.functionName(Entry) + " makes none current for it")
      .causedBy(C.E.Program[Entry].Item)
      .assuming(Aspect::Activation | Aspect::Callers)
      .noteFailure()
      .noteCallers(Use.Call, Call)
      .note(C.written(Open->Call),
            C.callName(Open->Call) + " runs in a context that " +
                C.functionName(Open->In) + " makes current");
}

void checkNoCurrentContext(CheckContext &C) {
  for (const Issue<EmptyStack> &Empty : C.issues<EmptyStack>())
    if (C.Chains.does(Empty.Trace.Failure, Effect::SetCurrent) ||
        C.Chains.does(Empty.Trace.Failure, Effect::SetDevice))
      C.dismiss(Empty.Call,
                "it lacks a context only if the call that sets one fails");
    else if (C.Chains.does(Empty.Trace.Failure, Effect::Make) &&
             C.Chains[Empty.Call].Api->Stream != api::NoArgument)
      C.dismiss(Empty.Call,
                "it needs a context only if its stream could not be made");
    // Python's conditions are not followed closely enough to tell the paths
    // apart.
    else if (C.isPython(Empty.In) && C.Family.isCoveredOnSomePath(Empty.Call))
      C.dismiss(Empty.Call, "a context is made current for it on other paths");
    else
      report(C, Empty);
  for (const Issue<UnusedRetain> &Unused : C.issues<UnusedRetain>())
    check(C, Unused);

  // An entry gets one warning, and a call that fails says more.
  std::vector<SkippedActivation> All =
      C.Family.findSkipped(Stored::Context, [&](const Requirement &Use) {
        return isInCallersContext(C, Use);
      });
  for (api::Need Needs : {api::Need::Context, api::Need::Expected})
    for (const SkippedActivation &Skipped : All)
      if (C.Chains[Skipped.Use->Call].Api->Needs == Needs)
        report(C, Skipped);
  for (ir::FunctionId F : C.E.Graph.order())
    if (C.Family.isOnItsOwn(F))
      for (const Requirement &Use : C.E.summary(F).Requirements)
        if (isInCallersContext(C, Use) && C.Chains.does(Use.Call, Effect::Free))
          checkBareClose(C, F, Use);
}

} // namespace cudactx::rules
