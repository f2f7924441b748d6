// stray-context: a primary context is started on a device that gets no work.

#include "engine/Requirements.h"
#include "rules/CheckContext.h"

using namespace llvm;

namespace cudactx::rules {

using ir::FunctionId;

namespace {
/// The selections and the runtime work of one function, with its callees.
struct DeviceUsage {
  /// The calls on a device that the code has not chosen, by the kind of device.
  SmallVector<const Requirement *> OnDefault, OnCallers;
  SmallVector<const Requirement *> OnChosen;
};
} // namespace

static const Term &deviceOf(const CheckContext &C, const Requirement &Use) {
  return C.Terms[C.Terms[Use.Subject].Left];
}

static DeviceWork workOf(const CheckContext &C, const Requirement &Use) {
  return classifyWork(*C.Chains[Use.Call].Api);
}

static void gather(const CheckContext &C, FunctionId F, DeviceUsage &Usage) {
  for (const Requirement &Use : C.E.summary(F).Requirements)
    if (Use.Is == Requirement::OnDevice) {
      Term::Kind Is = deviceOf(C, Use).Is;
      (Is == Term::DefaultDevice ? Usage.OnDefault
       : Is == Term::EntryDevice ? Usage.OnCallers
                                 : Usage.OnChosen)
          .push_back(&Use);
    }
}

static Exemption exemptDefault(const CheckContext &C, FunctionId F,
                               const DeviceUsage &Usage) {
  if (Usage.OnChosen.empty())
    return "the program selects no other device";
  auto FollowsFailure = [&](const Requirement *Use) {
    return C.Chains.does(Use->Failure, api::Effect::SetDevice);
  };
  if (all_of(Usage.OnDefault, FollowsFailure))
    return "device 0 is current only if a selection has failed";
  if (any_of(Usage.OnDefault, [&](const Requirement *Use) {
        return workOf(C, *Use) >= DeviceWork::Allocates && !FollowsFailure(Use);
      }))
    return "device 0 gets work of its own";
  if (any_of(Usage.OnChosen, [&](const Requirement *Use) {
        return C.Terms[Use->Subject].Left == NullTerm;
      }))
    return "the program selects device 0";
  // One selection may have several values, on different paths.
  const Requirement &First = *Usage.OnChosen.front();
  if (C.Entries.isMain(F) &&
      any_of(Usage.OnChosen, [&](const Requirement *Use) {
        return workOf(C, *Use) == DeviceWork::Selects &&
               Use->Call != First.Call && Use->Subject != First.Subject &&
               deviceOf(C, *Use).Is != Term::Constant;
      }))
    return "the program works on several devices, of which device 0 may be one";
  return {};
}

static void report(CheckContext &C, FunctionId F, const Requirement &Use,
                   const Requirement &Chosen) {
  ChainId Call = C.written(Use.Call);
  bool IsKnown = deviceOf(C, Chosen).Is == Term::Constant;
  Witness Path = witnessOf(F, Use);
  Path.Unknown.add(C.E.summary(F).MissesDeviceWork, Aspect::Subject);
  C.warn(Path, Call,
         C.callName(Call) +
             " starts a context on device 0, which gets no work" +
             (IsKnown ? "" : " unless it is the one selected"))
      .assuming(Aspect::Device | Aspect::Callers)
      .causedBy(C.E.Program[F].Item)
      .noteFailure()
      .noteCallers(Use.Call, Call)
      .noteCall(Chosen.Call, "the device for the work is selected here");
}

/// Main and each new thread start on device 0.
static void checkDefaultDevice(CheckContext &C, FunctionId F) {
  DeviceUsage Own;
  gather(C, F, Own);
  if (Own.OnDefault.empty())
    return;
  DeviceUsage All = Own;
  if (!C.Entries.isMain(F))
    for (FunctionId Sibling : C.Related.siblings(F))
      if (C.Entries.isEntry(Sibling))
        gather(C, Sibling, All);
  const Requirement &First = **min_element(
      Own.OnDefault, [](const Requirement *A, const Requirement *B) {
        return !A->Failure && B->Failure;
      });
  if (!C.dismiss(First.Call, exemptDefault(C, F, All)))
    report(C, F, First, *All.OnChosen.front());
}

/// A function that selects a device for all else need not pin memory before
/// that.
static void checkEarlyPin(CheckContext &C,
                          const Issue<PinBeforeSelection> &Early) {
  // A callee that selects a device for its own work has made no choice for this
  // function's.
  FunctionId Selector = C.firstCallee(Early.Selection);
  if (C.E.scenario(Early.In) || C.Chains[C.written(Early.Pin)].In != Early.In ||
      (C.E.hasSummary(Selector) && C.E.summary(Selector).doesWork()))
    return;
  DeviceUsage Usage;
  gather(C, Early.In, Usage);
  // A selection is often skipped where it would change nothing.
  bool WorksThere = any_of(Usage.OnCallers, [&](const Requirement *Use) {
    return workOf(C, *Use) >= DeviceWork::Allocates && !Use->Failure &&
           !C.Family.isCoveredOnSomePath(Use->Call);
  });
  if (C.dismiss(Early.Pin,
                WorksThere ? "the caller's device gets work of its own"
                : C.Family.isCoveredOnSomePath(Early.Pin)
                    ? "a caller selects a device first"
                : C.E.Program.isInExecutable(C.E.Program[Early.In].In)
                    ? "the program is judged from its main"
                    : nullptr))
    return;
  ChainId Call = C.written(Early.Pin);
  C.warn({Early.In, Early.Trace}, Call,
         C.callName(Call) + " starts a context on the caller's current device, "
                            "which gets no work unless it is the one selected")
      .assuming(Aspect::Callers)
      .noteFailure()
      .noteCall(Early.Selection, "the device for the work is selected here")
      .Result.Shown.IsAdvisory = true;
}

/// Whether any function works on a device that it selects by a number above 0.
static bool worksOnSeveralDevices(const CheckContext &C, FunctionId F) {
  return any_of(C.E.Graph.order(), [&](FunctionId Other) {
    return C.Entries.isRoot(Other) &&
           C.Related.findCallees(Other).contains(F) &&
           any_of(C.E.summary(Other).Requirements, [&](const Requirement &Use) {
             return Use.Is == Requirement::OnDevice &&
                    workOf(C, Use) != DeviceWork::Selects &&
                    deviceOf(C, Use).Is == Term::Constant &&
                    deviceOf(C, Use).Number > 0;
           });
  });
}

/// Whether another loop selects devices, in a function that does work.
static bool hasWorkingLoop(const CheckContext &C, ChainId Idle) {
  return any_of(C.issues<Activation>(), [&](const Issue<Activation> &Made) {
    return Made.IsInLoop && !Made.Restores &&
           C.Chains.does(Made.Call, api::Effect::SetDevice) &&
           C.Chains[Made.Call].Op != C.Chains[Idle].Op &&
           !C.Related.findCallees(Made.In).contains(C.Chains[Idle].In) &&
           (C.E.summary(Made.In).IsProductive || !C.E.hasSummary(Made.In));
  });
}

static void checkIdleLoop(CheckContext &C, const Issue<NextSelection> &Next) {
  ChainId Call = C.wrapped(Next.Call);
  if (any_of(C.issues<NextSelection>(), [&](const NextSelection &Other) {
        return Other.AfterWork &&
               C.Chains[Other.Call].Op == C.Chains[Next.Call].Op;
      }))
    return;
  if (worksOnSeveralDevices(C, Next.In) || hasWorkingLoop(C, Next.Call)) {
    C.dismiss(Next.Call, "the program gives each device work");
    return;
  }
  C.warn(Next, Call,
         C.callName(Call) + " starts a context on each device, but only calls "
                            "that need none follow")
      .assuming(Aspect::Callers)
      .noteFailure()
      .noteCallers(Next.Call, Call);
}

void checkStrayContext(CheckContext &C) {
  if (!C.E.Graph.selectsDevice())
    return;
  for (FunctionId F : C.E.Graph.order())
    if (C.Entries.isMain(F) || C.Family.isOnItsOwn(F))
      checkDefaultDevice(C, F);
  for (const Issue<PinBeforeSelection> &Early : C.issues<PinBeforeSelection>())
    checkEarlyPin(C, Early);
  for (const Issue<NextSelection> &Next : C.issues<NextSelection>())
    if (!Next.AfterWork)
      checkIdleLoop(C, Next);
}

} // namespace cudactx::rules
