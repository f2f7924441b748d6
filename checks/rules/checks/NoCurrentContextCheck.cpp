// no-current-context: a call that needs a context, on an empty stack.

#include "rules/CheckContext.h"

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

/// The retain with which a thread's entry prepares for the call \p InEntry.
static ChainId retainBefore(const CheckContext &C, ChainId InEntry) {
  const CallChain &Use = C.Chains[InEntry];
  auto Retains =
      to_vector(make_filter_range(C.Contexts.Starts, [&](ChainId Start) {
        return C.Chains[Start].In == Use.In &&
               C.Chains.does(Start, Effect::Retain);
      }));
  return Retains.size() == 1 &&
                 C.Chains[Retains[0]].Op->Loc.Offset < Use.Op->Loc.Offset
             ? Retains[0]
             : NoChain;
}

static void report(CheckContext &C, const Issue<EmptyStack> &Empty) {
  const CallChain &Start = C.Chains[Empty.Call];
  bool IsOnNewThread = Start.Op->Is == ir::Op::Spawn;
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
             C.callName(Call) + " fails here, as no context is current" + Why);
  D.causedBy(
      C.E.Program[IsOnNewThread ? C.firstCallee(Empty.Call) : Empty.In].Item);
  yieldToTemporaryGuards(C, Empty.Call, D);

  ChainId OwnRetain =
      IsOnNewThread ? retainBefore(C, Start.Inner) : Empty.Retain;
  if (ChainId Retain = OwnRetain ? OwnRetain : Empty.Retain;
      Retain && !Empty.AfterPop) {
    D.noteCall(Retain, "retaining a context does not make it current");
    if (OwnRetain)
      D.fixWith(FixPlan::PushAfterRetain, C.written(Retain));
  }
  D.noteFailure().noteCallers(Empty.Call, Call);
}

void checkNoCurrentContext(CheckContext &C) {
  for (const Issue<EmptyStack> &Empty : C.issues<EmptyStack>())
    if (C.Chains.does(Empty.Trace.Failure, Effect::SetCurrent) ||
        C.Chains.does(Empty.Trace.Failure, Effect::SetDevice))
      C.dismiss(Empty.Call,
                "it lacks a context only if the call that sets one fails");
    else
      report(C, Empty);
}

} // namespace cudactx::rules
