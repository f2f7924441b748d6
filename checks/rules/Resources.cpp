// use-after-destroy, cross-context and device-reset: resources and the contexts
// that they live in.

#include "rules/CheckContext.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

using api::Effect;
using Role = ir::Function::Role;

static DiagnosticBuilder &warnReset(CheckContext &Q, ChainId Reset,
                                    const Twine &Message) {
  ChainId Call = Q.written(Reset);
  return Q.warn(Check::DeviceReset, Call, Q.callName(Call) + " " + Message)
      .yieldsTo(Check::DestroyInDestructor, Call)
      .noteCallers(Reset, Call);
}

static void reportLateUse(CheckContext &Q, const Issue &Late) {
  // A scenario calls methods in any order, but a destructor does come last.
  if (const Scenario *Plan = Q.E.scenario(Late.In))
    if (Plan->Is == Scenario::Repeat ||
        Q.Chains[Q.Chains[Late.At].Inner].In != Plan->Destructor ||
        (Plan->Is == Scenario::Method &&
         Q.Terms[Late.Subject].Is == Term::Resource &&
         Q.Chains[Late.Cause].Op != Q.Chains[Late.At].Op))
      return;

  const Term &Victim = Q.Terms[Late.Subject];
  bool IsResource = Victim.Is == Term::Resource;
  bool IsReset = Q.Chains.does(Late.Cause, Effect::Reset);
  bool IsRelease = Q.Chains.does(Late.Cause, Effect::Release);
  bool Destroys = Q.Chains.does(Late.At, Effect::Destroy);
  ChainId Call = Q.written(Late.At);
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
  DiagnosticBuilder &D =
      Q.warn(Check::UseAfterDestroy, Call,
             Destroys ? Name + " is destroyed twice, and the second call fails"
                      : Q.callName(Call) + " uses " + Name + " after " + After +
                            ", which fails and may crash");
  D.Root = Q.Chains.site(Late.Cause);
  if (Victim.Origin)
    D.note(Q.written(Victim.Origin),
           IsResource ? "it is made here" : "it is created here");
  D.dependsOn(Late.Trace.Failure)
      .noteCall(Late.Cause, IsReset     ? "the device is reset here"
                            : IsRelease ? "the last reference is released here"
                                        : "the context is destroyed here")
      .noteCallers(Late.At, Call)
      .yieldsTo(Check::DestroyInDestructor, Call)
      .yieldsTo(Check::DestroyUnowned, Call);

  if (IsReset)
    warnReset(Q, Late.Cause,
              (IsResource ? "frees " : "ends ") + Name + " while it is in use")
        .dependsOn(Late.Trace.Failure)
        .noteCall(Late.At, "it is used here afterwards");
}

/// A use after a release, which no caller in sight has shown to be safe.
static void checkOpenReleases(CheckContext &Q, ir::FunctionId F) {
  for (const Requirement &Late : Q.E.summary(F).Requirements) {
    if (Late.Is != Requirement::AfterRelease)
      continue;
    Issue Seen{Issue::UseAfterEnd, Late.Call, Late.Cause, NoChain,
               Late.Subject};
    Seen.In = F;
    Seen.Trace.Failure = Late.Failure;
    reportLateUse(Q, Seen);
  }
}

static void reportWrongContext(CheckContext &Q, const Issue &Wrong) {
  // A stream that could not be made only looks like the default stream.
  if (Q.Chains.does(Wrong.Trace.Failure, Effect::Make))
    return;
  ChainId Call = Q.written(Wrong.At);
  TermId Home = Q.Terms[Wrong.Subject].Left;
  DiagnosticBuilder &D =
      Q.warn(Check::CrossContext, Call,
             Q.callName(Call) + " fails here, as " +
                 Q.resourceName(Wrong.Subject) + " belongs to another context");
  D.Root = Q.Chains.site(Wrong.Cause);
  auto NoteContext = [&](TermId Context, StringRef Role) {
    if (ChainId Made = Q.Terms[Context].Origin)
      D.note(Q.outermost(Made), Role + " comes from here");
  };
  NoteContext(Home, "its own context");
  D.note(Q.written(Wrong.Cause), "it is made here");
  NoteContext(Wrong.Second, "the context of the call");
  D.dependsOn(Wrong.Trace.Failure)
      .noteCallers(Wrong.At, Call)
      .yieldsTo(Check::UseAfterDestroy, Call);
  // A plan from before a create is a hazard of that create.
  if (Q.Chains.does(Wrong.At, Effect::Execute) &&
      Q.Terms[Home].Is == Term::Primary && Q.Terms[Wrong.Second].Origin)
    D.yieldsTo(Check::RuntimeMixing, Q.written(Q.Terms[Wrong.Second].Origin));
}

/// A routine that does its own work and resets cannot know what its callers
/// have on the device.
static void checkLibraryReset(CheckContext &Q, ir::FunctionId F) {
  const Summary &Does = Q.E.summary(F);
  Role Is = Q.E.Program[F]->Is;
  if (!Does.IsProductive || Q.E.Graph.isThreadEntry(F) || Q.E.scenario(F) ||
      Is == Role::StaticFinalizer || Is == Role::Lambda)
    return;
  for (const State &Outcome : Does.Outcomes)
    for (const CallerEffect &Reset : Outcome.Owned.CallerEffects)
      if (Reset.Is == CallerEffect::Reset)
        warnReset(Q, Reset.Call,
                  "in " + Q.functionName(F) +
                      " also frees the memory and plans of its callers")
            .dependsOn(Outcome.Trace.Failure);
}

void checkResources(CheckContext &Q) {
  for (const Issue &Late : Q.seen(Issue::UseAfterEnd))
    reportLateUse(Q, Late);
  for (const Issue &Wrong : Q.seen(Issue::WrongContext))
    if (!Q.E.scenario(Wrong.In) ||
        Q.E.scenario(Wrong.In)->Is <= Scenario::Method)
      reportWrongContext(Q, Wrong);
  for (const Issue &Reset : Q.seen(Issue::ResetUnderHolder))
    warnReset(Q, Reset.At,
              "wipes the primary context while a reference to it is held")
        .noteCall(Reset.Cause, "the reference is taken here")
        .dependsOn(Reset.Trace.Failure)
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
