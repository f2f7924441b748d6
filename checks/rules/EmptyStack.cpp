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
    if (Empty.Cause && !Empty.has(Sighting::AfterOwn)) {
      D.noteCall(Empty.Cause, "retaining a context does not make it current");
      D.cure(Remedy::PushAfterRetain, Q.written(Empty.Cause));
    }
    D.dependsOn(Empty.Route.Failure).noteCallers(Empty.At, Call);
  }
}

} // namespace cudactx::rules
