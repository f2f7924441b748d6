// destroy-unowned: a destroy of a context that this code did not create.

#include "rules/CheckContext.h"

using namespace llvm;

namespace cudactx::rules {

/// Why the handle may not be destroyed, if that is certain from its term.
static StringRef whyUnowned(const TermTable &Terms, TermId Handle) {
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

static bool isBorrowed(const TermTable &Terms, TermId Handle) {
  return Terms[Handle].Is == Term::Borrowed &&
         Terms.isInput(Terms.context(Handle));
}

/// A function that leaves a new context current can pair with one that destroys
/// whatever is current.
static bool hasCreatingTwin(const CheckContext &C, ir::FunctionId F) {
  return C.Related.anyOf(C.Related.siblings(F), [&](const Summary &S) {
    return leavesPush(S) && leavesRef(S, Term::Created, C.Terms);
  });
}

/// Whether the call only ever gets handles of one kind, as a fix requires.
static bool alwaysGets(const CheckContext &C, ChainId Destroy,
                       Term::Kind Kind) {
  return all_of(C.issues<ContextEnd>(), [&](const ContextEnd &End) {
    if (C.Chains.site(End.Call) != C.Chains.site(Destroy))
      return true;
    if (ir::Symbol Holder = C.Terms.holderOfValue(End.Handle)) {
      Sources From = C.Related.sourcesOf(Holder);
      return !From.Unknown && all_of(From.Handles, [&](TermId Handle) {
        return C.Terms[Handle].Is == Kind;
      });
    }
    return C.Terms[End.Handle].Is == Kind &&
           C.Terms[C.Terms.context(End.Handle)].Is != Term::Created;
  });
}

static DiagnosticBuilder &report(CheckContext &C, const Issue<ContextEnd> &End,
                                 TermId Handle) {
  ChainId Call = C.written(End.Call);
  const Term &Source = C.Terms[Handle];
  StringRef Why = whyUnowned(C.Terms, Handle);
  if (Why.empty())
    Why = "is only borrowed; destroying it ends it for its owner, or fails if "
          "it is the primary context";
  DiagnosticBuilder &D =
      C.warn(End, Call, C.named("context", Call) + " " + Why);
  if (Source.Origin)
    D.note(C.written(Source.Origin),
           "it comes from " + C.callName(Source.Origin) + " here");
  if (Source.Is == Term::Retained)
    C.offerRelease(D, Call, Source.Origin);
  else if (Source.Is == Term::Borrowed && alwaysGets(C, Call, Source.Is))
    D.fixByRemoving(Call);
  return D.noteFailure()
      .noteCallers(End.Call, Call)
      .yieldsTo(Check::DestroyInDestructor, Call);
}

/// Whether the function ends what the holder has whichever way it came by it:
/// it tests nothing but the handle and a count of its users.
static bool destroysRegardless(const CheckContext &C, const ContextEnd &End,
                               ir::FunctionId F) {
  const Summary &S = C.E.summary(F);
  return any_of(S.Outcomes, [&](const State &Outcome) {
    return any_of(Outcome.Owned.CallerEffects,
                  [&](const CallerEffect &Does) {
                    return Does.Call == End.Call;
                  }) &&
           all_of(Outcome.Known.List, [&](const Fact &Test) {
             TermId Address = C.Terms.addressTested(Test.Subject);
             return Address ? Test.Subject == End.Handle ||
                                  S.countsDown(Address, C.Terms)
                            : C.Terms[Test.Subject].Is == Term::Parameter;
           });
  });
}

/// The caller's context, if an entry succeeds with that left in the holder
/// where it could have created one.
static TermId findAdopted(const CheckContext &C, ir::Symbol Holder) {
  for (ir::FunctionId F : C.E.Graph.order()) {
    if (!C.Family.isOnItsOwn(F) ||
        !leavesRef(C.E.summary(F), Term::Created, C.Terms))
      continue;
    for (const State &Outcome : C.E.summary(F).Outcomes)
      for (Cell Stored : Outcome.Store.Cells)
        if (!Outcome.LooksFailed && !Outcome.Trace.Failure &&
            Outcome.Owned.Held.empty() && isBorrowed(C.Terms, Stored.Value) &&
            C.Terms.holder(Stored.Address) == Holder &&
            !Outcome.rangeOf(C.Terms.context(Stored.Value), C.Terms).isZero())
          return Stored.Value;
  }
  return UnknownTerm;
}

/// The handle comes from a field or a global, by a path that is not in sight.
static Exemption exemptHolder(const CheckContext &C,
                              const Issue<ContextEnd> &End,
                              const Sources &From) {
  if (From.Unknown || From.Handles.empty())
    return "it is unknown where the handle comes from";
  auto IsUnowned = [&](TermId Handle) {
    return !whyUnowned(C.Terms, Handle).empty();
  };
  if (any_of(From.Handles, [&](TermId Handle) {
        return !IsUnowned(Handle) && !isBorrowed(C.Terms, Handle);
      }))
    return "the program creates a context for this variable";
  if (!all_of(From.Handles, IsUnowned) && hasCreatingTwin(C, End.In))
    return Heuristic::WrapperPair;
  if (C.E.summary(End.In).hasEffect(CallerEffect::Release) &&
      C.Related.isBehindFlag(End.In, End.Call))
    return "a flag chooses between this destroy and a release";
  return {};
}

static void checkBorrowed(CheckContext &C, const Issue<ContextEnd> &End) {
  // One call of a scenario has borrowed the context, and a later one ends it.
  bool WasStored =
      C.E.scenario(End.In) &&
      C.Chains[C.Terms[End.Handle].Origin].Op != C.Chains[End.Call].Op;
  if (!WasStored && hasCreatingTwin(C, C.Chains[C.outermost(End.Call)].In))
    C.dismiss(End.Call, Heuristic::WrapperPair);
  else
    report(C, End, End.Handle).assuming(Aspect::References | Aspect::Callers);
}

void checkDestroyUnowned(CheckContext &C) {
  for (const Issue<ContextEnd> &End : C.issues<ContextEnd>()) {
    // PyCUDA knows which kind of context it detaches.
    if (!C.Chains.does(End.Call, api::Effect::Destroy) ||
        C.Chains.isOfPyCuda(End.Call))
      continue;
    if (!whyUnowned(C.Terms, End.Handle).empty()) {
      report(C, End, End.Handle);
    } else if (ir::Symbol Holder = C.Terms.holderOfValue(End.Handle)) {
      Sources From = C.Related.sourcesOf(Holder);
      TermId Adopted =
          C.Family.isOnItsOwn(End.In) && destroysRegardless(C, End, End.In)
              ? findAdopted(C, Holder)
              : UnknownTerm;
      if (Adopted) {
        // Whatever the count is, the last user gets here.
        Issue<ContextEnd> Last = End;
        Last.Unknown.remove(Aspect::Subject);
        report(C, Last, Adopted).assuming(Aspect::Callers);
      } else if (!C.dismiss(End.Call, exemptHolder(C, End, From))) {
        report(C, End, From.Handles.front()).assuming(Aspect::Callers);
      }
    } else if (isBorrowed(C.Terms, End.Handle) && C.Entries.isRoot(End.In)) {
      checkBorrowed(C, End);
    }
  }
}

} // namespace cudactx::rules
