// wrong-device: a stream or a handle is used while another device is current.

#include "engine/Requirements.h"
#include "rules/CheckContext.h"

using namespace llvm;

namespace cudactx::rules {

static void report(CheckContext &C, const Issue<WrongDevice> &Wrong) {
  ChainId Call = C.written(Wrong.Call);
  ChainId Made = C.Terms[Wrong.Resource].Origin;
  DiagnosticBuilder &D = C.warn(
      Wrong, Call,
      C.callName(Call) + " uses " + C.resourceName(Wrong.Resource) +
          " on another device than it was made on" +
          (Wrong.InSomeRound ? " in at least one round of the loop" : "") +
          ", which can fail");
  D.causedBy(C.Chains.site(Made))
      .noteCall(Made, "it is made here")
      .yieldsTo(Check::CrossContext, Call)
      .yieldsTo(Check::UseAfterDestroy, Call)
      .yieldsTo(Check::NoCurrentContext, Call);
  if (Wrong.Selection)
    D.noteCall(Wrong.Selection, "a device is last selected here");
  else if (ChainId Spawn = C.spawn(Wrong.Call))
    D.note(Spawn, "a new thread starts on device 0");
  D.noteFailure().noteCallers(Wrong.Call, Call);
}

/// Whether the call depends on the device that the entry's caller has current.
static bool isOnCallersDevice(const CheckContext &C, const Requirement &Use) {
  auto IsCallers = [&](TermId Context) {
    return C.Terms[C.Terms[Context].Left].Is == Term::EntryDevice;
  };
  if (Use.Is == Requirement::SameDevice)
    return IsCallers(Use.Other) && C.Terms.holderOfValue(Use.Subject);
  return Use.Is == Requirement::OnDevice && IsCallers(Use.Subject) &&
         classifyWork(*C.Chains[Use.Call].Api) >= DeviceWork::Allocates;
}

static void report(CheckContext &C, const SkippedActivation &Skipped) {
  const Requirement &Use = *Skipped.Use;
  ChainId Call = C.written(Use.Call);
  C.warn(witnessOf(Skipped.Entry, Use), Skipped.At,
         C.callName(Call) + " runs on the caller's device, as " +
             C.functionName(Skipped.Member) + " does not select " +
             C.storedName(*Skipped.Sibling))
      .assuming(Aspect::Activation | Aspect::Callers)
      .causedBy(C.E.Program[Skipped.Member].Item)
      .noteFailure()
      .noteWayTo(Use.Call)
      .note(C.outermost(Skipped.Sibling->Call),
            C.functionName(Skipped.Sibling->Function) + " selects it here");
}

void checkWrongDevice(CheckContext &C) {
  for (const Issue<WrongDevice> &Wrong : C.issues<WrongDevice>()) {
    const Scenario *Plan = C.E.scenario(Wrong.In);
    if (C.Chains.does(Wrong.Trace.Failure, api::Effect::SetDevice))
      C.dismiss(Wrong.Call, "the device is wrong only if selecting it fails");
    else if (!Plan || Plan->Is <= Scenario::Method)
      report(C, Wrong);
  }
  for (const SkippedActivation &Skipped :
       C.Family.findSkipped(Stored::Device, [&](const Requirement &Use) {
         return isOnCallersDevice(C, Use);
       }))
    if (!C.dismiss(Skipped.Use->Call, Skipped.Excuse))
      report(C, Skipped);
}

} // namespace cudactx::rules
