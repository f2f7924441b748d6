// destroy-unowned: a destroy of a context that this code did not create.

#include "rules/CheckContext.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

/// Why the handle may not be destroyed, if that is certain from its term.
static StringRef objection(const TermTable &Terms, TermId Handle) {
  Term::Kind Context = Terms[Terms.context(Handle)].Is;
  if (Context == Term::Primary)
    return "is a primary context; destroying it fails and releases nothing";
  if (Context == Term::Green)
    return "is a green context; destroying it fails, as only "
           "'cuGreenCtxDestroy' can end it";
  if (Terms[Handle].Is == Term::Attached)
    return "is only attached to; destroying it ends it for its owner too";
  return "";
}

static constexpr StringRef BorrowedObjection =
    "is only borrowed; destroying it ends it for its owner, or fails if it is "
    "the primary context";

static bool isBorrowed(const TermTable &Terms, TermId Handle) {
  return Terms[Handle].Is == Term::Borrowed &&
         Terms.isInput(Terms.context(Handle));
}

/// A function that leaves a new context current can pair with one that destroys
/// whatever is current.
static bool hasCreatingTwin(const CheckContext &Q, ir::FunctionId F) {
  return Q.anyOf(Q.kin(F), [&](const Summary &S) {
    return leavesPush(S) && leavesRef(S, Term::Created, Q.Terms);
  });
}

/// One call of a scenario borrowed the context, and a later one destroys it.
static bool isKeptFromEarlier(const CheckContext &Q, const Issue &End) {
  return Q.E.scenario(End.In) &&
         Q.Chains[Q.Terms[End.Subject].Origin].Op != Q.Chains[End.At].Op;
}

static void report(CheckContext &Q, const Issue &End, ArrayRef<TermId> Handles,
                   StringRef Why) {
  ChainId Call = Q.written(End.At);
  const Term &First = Q.Terms[Handles.front()];
  DiagnosticBuilder &D =
      Q.warn(Check::DestroyUnowned, Call, Q.named("context", Call) + " " + Why);
  if (First.Origin)
    D.note(Q.written(First.Origin),
           "it comes from " + Q.callName(First.Origin) + " here");
  D.dependsOn(End.Trace.Failure)
      .noteCallers(End.At, Call)
      .yieldsTo(Check::DestroyInDestructor, Call);

  // The edit is right only if the call never gets any other kind of handle.
  bool AlwaysSo = all_of(Q.seen(Issue::End), [&](const Issue &Other) {
    if (Q.Chains.site(Other.At) != Q.Chains.site(End.At))
      return true;
    if (ir::Symbol Holder = Q.Terms.holderOfValue(Other.Subject)) {
      Sources From = Q.sourcesOf(Holder);
      return !From.Unknown && all_of(From.Handles, [&](TermId Handle) {
        return Q.Terms[Handle].Is == First.Is;
      });
    }
    return Q.Terms[Other.Subject].Is == First.Is &&
           Q.Terms[Q.Terms.context(Other.Subject)].Is != Term::Created;
  });
  if (AlwaysSo && First.Is == Term::Retained)
    D.fixWith(FixPlan::DestroyToRelease, Call, Q.written(First.Origin));
  else if (AlwaysSo && First.Is == Term::Borrowed)
    D.fixWith(FixPlan::RemoveCall, Call);
}

/// A field that nothing ever creates a context for.
static void checkHolder(CheckContext &Q, const Issue &End, ir::Symbol Holder) {
  Sources From = Q.sourcesOf(Holder);
  if (From.Unknown || From.Handles.empty() ||
      !all_of(From.Handles, [&](TermId Handle) {
        return !objection(Q.Terms, Handle).empty() ||
               (isBorrowed(Q.Terms, Handle) && !hasCreatingTwin(Q, End.In));
      }))
    return;
  StringRef Why = objection(Q.Terms, From.Handles.front());
  report(Q, End, From.Handles, Why.empty() ? BorrowedObjection : Why);
}

void checkDestroyRights(CheckContext &Q) {
  for (const Issue &End : Q.seen(Issue::End)) {
    if (!Q.Chains.does(End.At, api::Effect::Destroy) ||
        End.has(Issue::Disputed))
      continue;
    if (StringRef Why = objection(Q.Terms, End.Subject); !Why.empty())
      report(Q, End, End.Subject, Why);
    else if (ir::Symbol Holder = Q.Terms.holderOfValue(End.Subject))
      checkHolder(Q, End, Holder);
    else if (isBorrowed(Q.Terms, End.Subject) && Q.isRoot(End.In) &&
             !End.has(Issue::Excused) &&
             (isKeptFromEarlier(Q, End) ||
              !hasCreatingTwin(Q, Q.Chains[Q.outermost(End.At)].In)))
      report(Q, End, End.Subject, BorrowedObjection);
  }
}

} // namespace cudactx::rules
