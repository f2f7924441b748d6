// wrong-device: a stream or a handle is used while another device is current.

#include "engine/Requirements.h"
#include "rules/CheckContext.h"

using namespace llvm;

namespace cudactx::rules {

static void report(CheckContext &C, const Issue<WrongDevice> &Wrong) {
  ChainId Call = C.written(Wrong.Call);
  ChainId Made = C.Terms[Wrong.Resource].Origin;
  ChainId Spawn = C.spawn(Wrong.Call);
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
  else if (Spawn)
    D.note(Spawn, "a new thread starts on device 0");
  D.noteFailure().noteCallers(Wrong.Call, Call);

  ChainId Selection = C.E.Results.MadeUnder.lookup(Made);
  if (C.E.Results.UsesOwnMemory.contains(C.Chains[Call].Op)) {
    D.Result.Request.WhyNone =
        "the call also uses memory of the current device";
  } else if (Selection && (Spawn || Call == Wrong.Call)) {
    D.fixWith(FixRequest::Activate, Spawn ? C.Chains[Spawn].Inner : Call)
        .withModel(Selection, /*Restores=*/false);
    // What an earlier loop has selected last is nobody's choice.
    if (Wrong.Selection &&
        C.Chains[Wrong.Selection].Op != C.Chains[Selection].Op)
      D.toConfirm(
          Wrong.Selection,
          "no later work is meant for the device that is selected here");
  }
}

/// Whether the call depends on the device that the entry's caller has current.
static bool isOnCallersDevice(const CheckContext &C, const Requirement &Use) {
  auto IsCallers = [&](TermId Context) {
    return C.Terms[C.Terms[Context].Left].Is == Term::EntryDevice;
  };
  if (Use.Is == Requirement::SameDevice)
    return (IsCallers(Use.Other) ||
            C.Terms[C.Terms[Use.Other].Left].Is == Term::DefaultDevice) &&
           C.Terms.holderOfValue(Use.Subject);
  return Use.Is == Requirement::OnDevice && IsCallers(Use.Subject) &&
         classifyWork(*C.Chains[Use.Call].Api) >= DeviceWork::Allocates;
}

static void reportSkippedSelection(CheckContext &C,
                                   const SkippedActivation &Skipped) {
  const Requirement &Use = *Skipped.Use;
  ChainId Call = C.written(Use.Call);
  DiagnosticBuilder &D =
      C.warn(witnessOf(Skipped.Entry, Use), Skipped.At,
             C.callName(Call) +
                 (C.spawn(Use.Call) ? " runs on device 0 on a new thread, as "
                                    : " runs on the caller's device, as ") +
                 C.functionName(Skipped.Member) + " does not select " +
                 C.storedName(*Skipped.Sibling))
          .assuming(Aspect::Activation | Aspect::Callers)
          .causedBy(C.E.Program[Skipped.Member].Item)
          .noteFailure()
          .noteWayTo(Use.Call)
          .note(C.outermost(Skipped.Sibling->Call),
                C.functionName(Skipped.Sibling->Function) + " selects it here");
  C.offerActivation(D, Skipped);
}

/// Whether the caller cannot be expected to have selected the device.
static bool isNewDevice(const CheckContext &C,
                        const Issue<QueryOfOtherDevice> &Query) {
  TermId Device = Query.Earlier.Device;
  if (C.Terms[Device].Is == Term::Constant)
    return C.Terms[Device].Number > 0 &&
           (C.Entries.isMain(Query.In) || C.Chains[Query.Call].Round);
  while (C.Terms[Device].Is == Term::Binary)
    Device = C.Terms[Device].Left;
  // An entry that reads the number from its arguments, as a binding does.
  const CallChain &Source = C.Chains[C.Terms[Device].Origin];
  return Source.Op && !Source.Api && !Source.Inner &&
         C.Family.isOnItsOwn(Query.In) && C.E.Graph.selectsDevice() &&
         C.E.Graph.isAddressTaken(Query.In);
}

static void check(CheckContext &C, const Issue<QueryOfOtherDevice> &Query) {
  if (!isNewDevice(C, Query))
    return;
  ChainId Call = C.written(Query.Call);
  DiagnosticBuilder &D =
      C.warn(Query, Call,
             C.callName(Call) +
                 " tells the memory of the current device, which "
                 "may not be the one that is being described")
          .noteFailure()
          .noteCall(Query.Earlier.Call,
                    C.callName(Query.Earlier.Call) +
                        " asks about a device, but does not select it");
  if (C.Terms[Query.Earlier.Device].Is == Term::Constant)
    D.assuming(Aspect::Device);
}

void checkWrongDevice(CheckContext &C) {
  for (const Issue<QueryOfOtherDevice> &Query : C.issues<QueryOfOtherDevice>())
    check(C, Query);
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
      reportSkippedSelection(C, Skipped);
}

} // namespace cudactx::rules
