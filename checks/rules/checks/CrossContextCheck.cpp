// cross-context: a handle is used under a context other than its own.

#include "rules/CheckContext.h"

namespace cudactx::rules {

using api::Effect;

static void report(CheckContext &C, const Issue<WrongContext> &Wrong) {
  ChainId Call = C.written(Wrong.Call);
  const Term &Resource = C.Terms[Wrong.Resource];
  ChainId Create = C.Terms[Wrong.Context].Origin;
  DiagnosticBuilder &D = C.warn(Wrong, Call,
                                C.callName(Call) + " fails here, as " +
                                    C.resourceName(Wrong.Resource) +
                                    " belongs to another context");
  D.causedBy(C.Chains.site(Resource.Origin))
      .note(C.outermost(C.Terms[Resource.Left].Origin),
            "its own context comes from here")
      .note(C.written(Resource.Origin), "it is made here")
      .note(C.outermost(Create), "the context of the call comes from here")
      .noteFailure()
      .noteCallers(Wrong.Call, Call)
      .yieldsTo(Check::UseAfterDestroy, Call);
  // A plan from before a create is a hazard of that create.
  if (Resource.resourceKind() == api::Resource::Plan &&
      C.Terms[Resource.Left].Is == Term::Primary)
    D.yieldsTo(Check::RuntimeMixing, C.written(Create));
}

void checkCrossContext(CheckContext &C) {
  for (const Issue<WrongContext> &Wrong : C.issues<WrongContext>()) {
    const Scenario *Plan = C.E.scenario(Wrong.In);
    // A stream that could not be made only looks like the default stream.
    if ((!Plan || Plan->Is <= Scenario::Method) &&
        !C.Chains.does(Wrong.Trace.Failure, Effect::Make))
      report(C, Wrong);
  }
}

} // namespace cudactx::rules
