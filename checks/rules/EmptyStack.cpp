// no-current-context: a call that needs a context, on an empty stack.

#include "rules/CheckContext.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

using api::Effect;

static bool followsTemporaryGuard(const CheckContext &Q, ChainId Requirement) {
  return any_of(Q.Builders, [&](const DiagnosticBuilder &D) {
    if (D.Result.Plan.Is != FixPlan::NameGuard)
      return false;
    for (ChainId Link = Requirement; Link; Link = Q.Chains[Link].Inner)
      if (Q.Chains[Link].In == Q.Chains[D.Shown].In)
        return Q.Opts.Enabled[static_cast<size_t>(Check::PushPop)];
    return false;
  });
}

/// The retain with which a thread's entry prepares for the call \p InEntry.
static ChainId retainBefore(const CheckContext &Q, ChainId InEntry) {
  const CallChain &Requirement = Q.Chains[InEntry];
  auto Retains = to_vector(make_filter_range(Q.Starts, [&](ChainId Start) {
    return Q.Chains[Start].In == Requirement.In &&
           Q.Chains.does(Start, api::Effect::Retain);
  }));
  return Retains.size() == 1 && Q.Chains[Retains[0]].Op->Loc.Offset <
                                    Requirement.Op->Loc.Offset
             ? Retains[0]
             : NoChain;
}

void checkEmptyStacks(CheckContext &Q) {
  for (const Issue &Empty : Q.seen(Issue::EmptyStack)) {
    // If a context could not be set, that is the story.
    if (followsTemporaryGuard(Q, Empty.At) ||
        Q.Chains.does(Empty.Trace.Failure, Effect::SetCurrent) ||
        Q.Chains.does(Empty.Trace.Failure, Effect::SetDevice))
      continue;
    const CallChain &Start = Q.Chains[Empty.At];
    bool IsSpawned = Start.Op->Is == ir::Op::Spawn;
    bool IsThread = IsSpawned || Q.E.Graph.isThreadEntry(Empty.In);
    ChainId Call = Q.written(Empty.At);
    DiagnosticBuilder &D =
        Q.warn(Check::NoCurrentContext, Call,
               Q.callName(Call) + " fails here, as no context is current" +
                   (Empty.has(Issue::AfterOwn) ? " any more"
                    : IsThread                 ? " on a new thread"
                    : Empty.Cause              ? " after a retain with no push"
                                               : ""));
    D.Root = Q.E.Program[IsSpawned ? Q.Chains[Start.Inner].In : Empty.In].Item;
    ChainId Retain = IsSpawned ? retainBefore(Q, Start.Inner) : NoChain;
    if (ChainId Cause = Retain ? Retain : Empty.Cause;
        Cause && !Empty.has(Issue::AfterOwn)) {
      D.noteCall(Cause, "retaining a context does not make it current");
      if (Retain || !IsSpawned)
        D.fixWith(FixPlan::PushAfterRetain, Q.written(Cause));
    }
    D.dependsOn(Empty.Trace.Failure).noteCallers(Empty.At, Call);
  }
}

} // namespace cudactx::rules
