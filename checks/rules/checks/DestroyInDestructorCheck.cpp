// destroy-in-destructor: an object that takes a shared context down with it.

#include "rules/CheckContext.h"

using namespace llvm;

namespace cudactx::rules {

static bool isAlwaysPrimary(const TermTable &Terms, const Sources &From) {
  return !From.Handles.empty() && all_of(From.Handles, [&](TermId Handle) {
    return Terms[Terms.context(Handle)].Is == Term::Primary;
  });
}

static std::string describeDamage(const CheckContext &C, const Teardown &T) {
  if (T.isReset())
    return " resets the device, which frees the memory and plans of every "
           "other user of the primary context";
  if (C.Chains.isOfPyCuda(T.Effect.Call) && isAlwaysPrimary(C.Terms, T.From))
    return " detaches " + C.named("context", T.Effect.Call) +
           ", which others share; their next call fails with \"invalid device "
           "context\"";
  return " destroys " + C.named("context", T.Effect.Call) +
         (isAlwaysPrimary(C.Terms, T.From)
              ? ", a primary context that others share; the call fails and "
                "the reference is never released"
              : ", and with it everything that other code has allocated there");
}

static void noteOrigin(const CheckContext &C, const Teardown &T,
                       DiagnosticBuilder &D) {
  for (TermId Handle : T.From.Handles) {
    const Term &Made = C.Terms[Handle];
    if (Made.Is == Term::Created) {
      D.note(C.written(Made.Origin), "the context is created here");
      return C.offerRetain(D, Made.Origin);
    }
    if (Made.Origin && T.From.Handles.size() == 1)
      D.note(C.written(Made.Origin), Made.Is == Term::Retained
                                         ? "the context is retained here"
                                         : "the context is only borrowed here");
  }
}

static void offerFix(const CheckContext &C, const Teardown &T,
                     DiagnosticBuilder &D) {
  ChainId Call = C.written(T.Effect.Call);
  auto IsCallers = [&](TermId Handle) {
    return C.Terms[Handle].Is == Term::Borrowed &&
           !C.Terms[C.Terms.context(Handle)].Origin;
  };
  bool IsKnown = !T.From.Unknown && !T.From.Handles.empty();
  auto IsOfModule = [&](TermId Handle) {
    return C.Chains.isImport(C.Terms[Handle].Origin);
  };
  if (T.isReset() || (IsKnown && (all_of(T.From.Handles, IsCallers) ||
                                  all_of(T.From.Handles, IsOfModule))))
    D.fixByRemoving(Call);
  else if (IsKnown && isAlwaysPrimary(C.Terms, T.From) &&
           C.Terms[T.From.Handles.front()].Is == Term::Retained)
    C.offerRelease(D, Call, C.Terms[T.From.Handles.front()].Origin);
  else if (T.From.Given && T.From.Handles.empty())
    D.fixByRemoving(Call).toConfirm(
        Call, "whoever gives the object this context also ends it");
}

void checkDestroyInDestructor(CheckContext &C) {
  for (const Teardown &T : C.Teardowns) {
    if (C.dismiss(T.Effect.Call, T.MayEnd))
      continue;
    ChainId Call = C.written(T.Effect.Call);
    DiagnosticBuilder &D = C.warn(
        {T.Function}, Call, C.functionName(T.Function) + describeDamage(C, T));
    // Whose context it is may depend on what the type's users pass to it.
    if (T.From.Given && !T.Work)
      D.assuming(Aspect::Callers);
    noteOrigin(C, T, D);
    offerFix(C, T, D);
    D.noteCallers(T.Effect.Call, Call);
    if (T.Work)
      D.note(C.written(T.Work), "the type's own call to " + C.callName(T.Work) +
                                    " runs in that context");
    if (const auto *Type = C.E.Program.findRecord(T.Record); Type && T.Resource)
      D.note(Site{Type->In}.placeOf((*Type)->Loc),
             "'" + (*Type)->Name + "' holds '" + T.Resource->Name +
                 "', so it is a user of the context and not its owner");
  }
}

} // namespace cudactx::rules
