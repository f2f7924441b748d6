// device-not-restored: a function leaves another device current than it found.

#include "rules/CheckContext.h"

using namespace llvm;

namespace cudactx::rules {

using api::Effect;
using ir::FunctionId;
using Role = ir::Function::Role;

static DiagnosticBuilder &warn(CheckContext &C, const Witness &Path,
                               ChainId Selection) {
  ChainId Call = C.wrapped(Selection);
  std::string Name = C.deviceName(Selection);
  return C.warn(Path, Call,
                (Name.empty() || Call != C.written(Call) ? "the device"
                                                         : "device " + Name) +
                    " selected here is still current " + C.whenLeaving(Path));
}

static void checkExit(CheckContext &C, const Issue<MissingRestore> &Missing) {
  if (!C.dismiss(Missing.Set, C.endsWithItsThread(Missing.In)))
    warn(C, Missing, Missing.Set)
        .notePath()
        .noteExit("without restoring the caller's")
        .note(C.outermost(Missing.Restore),
              "on other paths it is restored here")
        .fixByUndoing(FixRequest::UndoAtExits, ObligationKind::Set,
                      Missing.Set);
}

static bool isDeleter(const CheckContext &C, FunctionId F) {
  return any_of(C.E.Program.units(), [&](const ir::Unit *U) {
    return is_contained(U->Deleters, C.E.Program[F]->Id);
  });
}

/// A restore in the class of a destructor, or in the file of a deleter.
static const Issue<Activation> *findSiblingRestore(const CheckContext &C,
                                                   FunctionId F) {
  bool IsDestructor = C.E.Program[F]->Is == Role::Destructor;
  if (!IsDestructor && !isDeleter(C, F))
    return nullptr;
  SmallVector<FunctionId> Siblings = C.Related.siblings(F);
  for (const Issue<Activation> &Made : C.issues<Activation>())
    if (Made.Restores && Made.In != F && !C.E.scenario(Made.In) &&
        C.Chains.does(Made.Call, Effect::SetDevice) &&
        (IsDestructor ? is_contained(Siblings, Made.In)
                      : C.Related.fileOf(Made.In) == C.Related.fileOf(F)))
      return &Made;
  return nullptr;
}

/// A selection with no work after it is what a setter or a guard is for.
static void checkFunction(CheckContext &C, FunctionId F) {
  for (const State &Outcome : C.E.summary(F).Outcomes) {
    ChainId Selection = Outcome.Past.LastSet;
    if (!C.Chains.does(Selection, Effect::SetDevice) ||
        !Outcome.Past.WorkedSinceSet || Outcome.LooksFailed ||
        Outcome.Leaves != Exit::Return)
      continue;
    const Issue<Activation> *Sibling = findSiblingRestore(C, F);
    if (!Sibling && !(C.Options.RequireDeviceRestore && C.Family.isOnItsOwn(F)))
      return;
    const Term &Result = C.Terms[Outcome.Store.find(C.E.summary(F).ResultCell)];
    if (Result.isFoundDevice()) {
      C.dismiss(Selection, "the function returns the device that it found");
      continue;
    }
    // Code out of sight may have restored it.
    DiagnosticBuilder &D =
        warn(C, {F, Outcome.Trace, Outcome.Past.Unknown}, Selection)
            .assuming(Aspect::Device | Aspect::Callers)
            .causedBy(C.Chains.site(Selection))
            .notePath()
            .fixWith(FixRequest::UndoAfterWork, Selection);
    if (Sibling)
      D.note(C.outermost(Sibling->Call),
             C.functionName(Sibling->In) + " restores its caller's here");
  }
}

/// A constructor that throws skips the destructor that would have restored.
static void checkConstructor(CheckContext &C, FunctionId F) {
  const States &Outcomes = C.E.summary(F).Outcomes;
  bool Saves = any_of(Outcomes, [&](const State &O) {
    return any_of(O.Store.Cells, [&](Cell Stored) {
      return C.Terms[Stored.Value].isFoundDevice();
    });
  });
  if (!Saves)
    return;
  SmallVector<FunctionId> Members = C.Related.members(C.E.Program[F]->Owner);
  const auto *Destructor = find_if(Members, [&](FunctionId Other) {
    return C.E.Program[Other]->Is == Role::Destructor &&
           C.E.Program[Other]->Owner == C.E.Program[F]->Owner &&
           C.E.summary(Other).hasEffect(CallerEffect::Set);
  });
  if (Destructor == Members.end())
    return;
  for (const State &Outcome : Outcomes) {
    ChainId Selection = Outcome.Past.LastSet;
    // A member that is a guard has put a stored device back.
    if (Outcome.Leaves == Exit::Throw &&
        C.Chains.does(Selection, Effect::SetDevice) &&
        !C.Chains[Selection].Op->has(ir::Op::Destructs) &&
        Outcome.Past.WorkedSinceSet &&
        !C.Chains.does(Outcome.Trace.Failure, Effect::SetDevice))
      warn(C, {F, Outcome.Trace, Outcome.Past.Unknown}, Selection)
          .notePath()
          .noteExit("before the object is complete, so no destructor runs")
          .noteFunction(*Destructor, C.functionName(*Destructor) +
                                         " would have restored the caller's");
  }
}

void checkDeviceNotRestored(CheckContext &C) {
  if (!C.E.Graph.selectsDevice())
    return;
  for (const Issue<MissingRestore> &Missing : C.issues<MissingRestore>())
    if (C.Chains.does(Missing.Set, Effect::SetDevice))
      checkExit(C, Missing);
  for (FunctionId F : C.E.Graph.order()) {
    checkFunction(C, F);
    if (C.E.Program[F]->isConstructor())
      checkConstructor(C, F);
  }
}

} // namespace cudactx::rules
