// use-after-destroy, cross-context and device-reset: resources and the contexts
// that they live in.

#include "rules/Inquiry.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

using api::Effect;
using Role = ir::Function::Role;

static Draft &warnReset(Inquiry &Q, EventId Reset, const Twine &Message) {
  EventId Call = Q.written(Reset);
  return Q.warn(Check::DeviceReset, Call, Q.callName(Call) + " " + Message)
      .yieldsTo(Check::DestroyInDestructor, Call)
      .noteCallers(Reset, Call);
}

static void reportLateUse(Inquiry &Q, const Sighting &Late) {
  // A scenario calls methods in any order, but a destructor does come last.
  if (const Scenario *Plan = Q.E.scenario(Late.In))
    if (Plan->Is == Scenario::Repeat ||
        Q.Events[Q.Events[Late.At].Inner].In != Plan->Destructor ||
        (Plan->Is == Scenario::Method &&
         Q.Terms[Late.Subject].Is == Term::Resource &&
         Q.Events[Late.Cause].Op != Q.Events[Late.At].Op))
      return;

  const Term &Victim = Q.Terms[Late.Subject];
  bool IsResource = Victim.Is == Term::Resource;
  bool IsReset = Q.Events.does(Late.Cause, Effect::Reset);
  bool IsRelease = Q.Events.does(Late.Cause, Effect::Release);
  bool Destroys = Q.Events.does(Late.At, Effect::Destroy);
  EventId Call = Q.written(Late.At);
  std::string Name = IsResource             ? Q.resourceName(Late.Subject)
                     : Victim.Origin        ? Q.named("context", Victim.Origin)
                     : IsRelease || IsReset ? "the primary context"
                                            : Q.named("context", Late.Cause);
  std::string Whose = IsResource ? "its context" : "it";
  std::string After = IsReset     ? "the device was reset"
                      : IsRelease ? "the last release of " + Whose
                                  : Whose + " was destroyed";
  if (IsRelease && !IsResource)
    After = "its last release";
  Draft &D =
      Q.warn(Check::UseAfterDestroy, Call,
             Destroys ? Name + " is destroyed twice, and the second call fails"
                      : Q.callName(Call) + " uses " + Name + " after " + After +
                            ", which fails and may crash");
  D.Root = Q.Events.site(Late.Cause);
  if (Victim.Origin)
    D.note(Q.written(Victim.Origin),
           IsResource ? "it is made here" : "it is created here");
  D.dependsOn(Late.Route.Failure)
      .noteCall(Late.Cause, IsReset     ? "the device is reset here"
                            : IsRelease ? "the last reference is released here"
                                        : "the context is destroyed here")
      .noteCallers(Late.At, Call)
      .yieldsTo(Check::DestroyInDestructor, Call)
      .yieldsTo(Check::DestroyUnowned, Call);

  if (IsReset)
    warnReset(Q, Late.Cause,
              (IsResource ? "frees " : "ends ") + Name + " while it is in use")
        .dependsOn(Late.Route.Failure)
        .noteCall(Late.At, "it is used here afterwards");
}

/// A use after a release, which no caller in sight has shown to be safe.
static void checkOpenReleases(Inquiry &Q, ir::FunctionId F) {
  for (const Use &Late : Q.E.summary(F).Uses) {
    if (Late.Is != Use::AfterRelease)
      continue;
    Sighting Seen{Sighting::UseAfterEnd, Late.Call, Late.Cause, NoEvent,
                  Late.Subject};
    Seen.In = F;
    Seen.Route.Failure = Late.Failure;
    reportLateUse(Q, Seen);
  }
}

static void reportWrongContext(Inquiry &Q, const Sighting &Wrong) {
  // A stream that could not be made only looks like the default stream.
  if (Q.Events.does(Wrong.Route.Failure, Effect::Make))
    return;
  EventId Call = Q.written(Wrong.At);
  TermId Home = Q.Terms[Wrong.Subject].Left;
  Draft &D =
      Q.warn(Check::CrossContext, Call,
             Q.callName(Call) + " fails here, as " +
                 Q.resourceName(Wrong.Subject) + " belongs to another context");
  D.Root = Q.Events.site(Wrong.Cause);
  auto NoteContext = [&](TermId Context, StringRef Role) {
    if (EventId Made = Q.Terms[Context].Origin)
      D.note(Q.outermost(Made), Role + " comes from here");
  };
  NoteContext(Home, "its own context");
  D.note(Q.written(Wrong.Cause), "it is made here");
  NoteContext(Wrong.Second, "the context of the call");
  D.dependsOn(Wrong.Route.Failure)
      .noteCallers(Wrong.At, Call)
      .yieldsTo(Check::UseAfterDestroy, Call);
  // A plan from before a create is a hazard of that create.
  if (Q.Events.does(Wrong.At, Effect::Execute) &&
      Q.Terms[Home].Is == Term::Primary && Q.Terms[Wrong.Second].Origin)
    D.yieldsTo(Check::RuntimeMixing, Q.written(Q.Terms[Wrong.Second].Origin));
}

/// A routine that does its own work and resets cannot know what its callers
/// have on the device.
static void checkLibraryReset(Inquiry &Q, ir::FunctionId F) {
  const Summary &Does = Q.E.summary(F);
  Role Is = Q.E.Program[F]->Is;
  if (!Does.IsProductive || Q.E.Graph.isThreadEntry(F) || Q.E.scenario(F) ||
      Is == Role::StaticFinalizer || Is == Role::Lambda)
    return;
  for (const State &Outcome : Does.Outcomes)
    for (const OuterEffect &Reset : Outcome.Owned.Outer)
      if (Reset.Is == OuterEffect::Reset)
        warnReset(Q, Reset.Call,
                  "in " + Q.functionName(F) +
                      " also frees the memory and plans of its callers")
            .dependsOn(Outcome.Route.Failure);
}

void checkResources(Inquiry &Q) {
  for (const Sighting &Late : Q.seen(Sighting::UseAfterEnd))
    reportLateUse(Q, Late);
  for (const Sighting &Wrong : Q.seen(Sighting::WrongContext))
    if (!Q.E.scenario(Wrong.In) ||
        Q.E.scenario(Wrong.In)->Is <= Scenario::Method)
      reportWrongContext(Q, Wrong);
  for (const Sighting &Reset : Q.seen(Sighting::ResetUnderHolder))
    warnReset(Q, Reset.At,
              "wipes the primary context while a reference to it is held")
        .noteCall(Reset.Cause, "the reference is taken here")
        .dependsOn(Reset.Route.Failure)
        .noteCall(Reset.Other, "work goes on here");

  for (ir::FunctionId F = 0; F < Q.E.Program.size(); ++F) {
    const Scenario *Plan = Q.E.scenario(F);
    if (!Q.E.hasSummary(F) || !Q.isRoot(F) ||
        (Plan && Plan->Constructor != ir::NoFunction &&
         !Q.isRoot(Plan->Constructor)))
      continue;
    checkOpenReleases(Q, F);
    checkLibraryReset(Q, F);
  }
}

} // namespace cudactx::rules
