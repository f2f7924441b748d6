// device-reset: a reset while others still use the device.

#include "rules/LateUses.h"

using namespace llvm;

namespace cudactx::rules {

using Role = ir::Function::Role;

static DiagnosticBuilder &warnReset(CheckContext &C, const Witness &Path,
                                    ChainId Reset, const Twine &Message) {
  ChainId Call = C.written(Reset);
  return C.warn(Path, Call, C.callName(Call) + " " + Message)
      .yieldsTo(Check::DestroyInDestructor, Call)
      .noteCallers(Reset, Call)
      .fixByRemoving(Call);
}

/// Whether the function gives its caller what a call has read from a context.
static bool answersQuery(const CheckContext &C, ir::FunctionId F) {
  const Summary &Does = C.E.summary(F);
  auto IsAnswer = [&](auto &Self, TermId Value) -> bool {
    const Term &T = C.Terms[Value];
    if (T.Is == Term::Binary)
      return Self(Self, T.Left) || Self(Self, T.Right);
    const api::Semantics *Api = C.Chains[T.Origin].Api;
    return T.Is == Term::Opaque && Api && Api->Needs != api::Need::Nothing;
  };
  return any_of(Does.Outcomes, [&](const State &Outcome) {
    return any_of(Outcome.Store.Cells, [&](Cell Stored) {
      return (Stored.Address == Does.ResultCell ||
              C.Terms[C.Terms.root(Stored.Address)].Is == Term::Parameter) &&
             IsAnswer(IsAnswer, Stored.Value);
    });
  });
}

/// A routine that does its own work and resets cannot know what its callers
/// have on the device.
static Exemption exemptRoutine(const CheckContext &C, ir::FunctionId F) {
  Role Is = C.E.Program[F]->Is;
  if (C.Entries.isThreadEntry(F) || Is == Role::StaticFinalizer ||
      Is == Role::Lambda)
    return "it is the last act of a worker, a task or the program";
  if (C.Entries.mayBeThreadEntry(F))
    return Heuristic::ThreadEntryType;
  if (!C.E.summary(F).IsProductive && !answersQuery(C, F))
    return "the function does no work of its own, so it is there to shut down";
  return {};
}

static void checkRoutine(CheckContext &C, ir::FunctionId F, Aspect Premises) {
  for (const State &Outcome : C.E.summary(F).Outcomes)
    for (const CallerEffect &Reset : Outcome.Owned.CallerEffects)
      if (Reset.Is == CallerEffect::Reset &&
          !C.dismiss(Reset.Call, exemptRoutine(C, F)))
        warnReset(C, {F, Outcome.Trace}, Reset.Call,
                  "in " + C.functionName(F) +
                      " also frees the memory and plans of its callers")
            .assuming(Premises)
            .noteFailure();
}

void checkDeviceReset(CheckContext &C) {
  for (const Issue<UseAfterEnd> &Late : findLateUses(C))
    if (C.Chains.does(Late.End, api::Effect::Reset))
      warnReset(
          C, Late, Late.End,
          (C.Terms[Late.Victim].Is == Term::Resource ? "frees " : "ends ") +
              victimName(C, Late) + " while it is in use")
          .assuming(premisesOf(C, Late))
          .noteFailure()
          .noteCall(Late.Use, "it is used here afterwards");
  for (const Issue<ResetUnderHolder> &Held : C.issues<ResetUnderHolder>())
    warnReset(C, Held, Held.Reset,
              "wipes the primary context while a reference to it is held")
        .noteCall(Held.Retain, "the reference is taken here")
        .noteFailure()
        .noteCall(Held.Work, "work goes on here");
  for (ir::FunctionId F : C.E.Graph.order())
    // Whoever asks a library's callback a question expects no reset.
    if (C.Entries.isEntry(F) && C.E.Graph.isAddressTaken(F) &&
        C.Entries.frequency(F) == model::Frequency::Unknown &&
        answersQuery(C, F))
      checkRoutine(C, F, Aspect::None);
    else if (C.Entries.isRoot(F))
      checkRoutine(C, F, Aspect::Callers);
}

} // namespace cudactx::rules
