// no-current-context: a call that needs a context, on an empty stack.

#include "rules/Inquiry.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

using api::Effect;

static bool followsTemporaryGuard(const Inquiry &Q, EventId Use) {
  return any_of(Q.Drafts, [&](const Draft &D) {
    if (D.Result.Cure.Is != Remedy::NameGuard)
      return false;
    for (EventId Link = Use; Link; Link = Q.Events[Link].Inner)
      if (Q.Events[Link].In == Q.Events[D.Shown].In)
        return Q.Opts.Enabled[static_cast<size_t>(Check::PushPop)];
    return false;
  });
}

/// The retain with which a thread's entry prepares for the call \p InEntry.
static EventId retainBefore(const Inquiry &Q, EventId InEntry) {
  const Event &Use = Q.Events[InEntry];
  auto Retains = to_vector(make_filter_range(Q.Starts, [&](EventId Start) {
    return Q.Events[Start].In == Use.In &&
           Q.Events.does(Start, api::Effect::Retain);
  }));
  return Retains.size() == 1 &&
                 Q.Events[Retains[0]].Op->Loc.Offset < Use.Op->Loc.Offset
             ? Retains[0]
             : NoEvent;
}

void checkEmptyStacks(Inquiry &Q) {
  for (const Sighting &Empty : Q.seen(Sighting::EmptyStack)) {
    // If a context could not be set, that is the story.
    if (followsTemporaryGuard(Q, Empty.At) ||
        Q.Events.does(Empty.Route.Failure, Effect::SetCurrent) ||
        Q.Events.does(Empty.Route.Failure, Effect::SetDevice))
      continue;
    const Event &Start = Q.Events[Empty.At];
    bool IsSpawned = Start.Op->Is == ir::Op::Spawn;
    bool IsThread = IsSpawned || Q.E.Graph.isThreadEntry(Empty.In);
    EventId Call = Q.written(Empty.At);
    Draft &D =
        Q.warn(Check::NoCurrentContext, Call,
               Q.callName(Call) + " fails here, as no context is current" +
                   (Empty.has(Sighting::AfterOwn) ? " any more"
                    : IsThread                    ? " on a new thread"
                    : Empty.Cause ? " after a retain with no push"
                                  : ""));
    D.Root = Q.E.Program[IsSpawned ? Q.Events[Start.Inner].In : Empty.In].Item;
    EventId Retain = IsSpawned ? retainBefore(Q, Start.Inner) : NoEvent;
    if (EventId Cause = Retain ? Retain : Empty.Cause;
        Cause && !Empty.has(Sighting::AfterOwn)) {
      D.noteCall(Cause, "retaining a context does not make it current");
      if (Retain || !IsSpawned)
        D.cure(Remedy::PushAfterRetain, Q.written(Cause));
    }
    D.dependsOn(Empty.Route.Failure).noteCallers(Empty.At, Call);
  }
}

} // namespace cudactx::rules
