// Checks what a runtime call requires of the current device.

#include "engine/Requirements.h"

using namespace llvm;

namespace cudactx::engine {

using api::Effect;

/// The uses that a path compares with those of a loop's next round.
constexpr size_t MaxDeviceUses = 4;

DeviceWork classifyWork(const api::Semantics &Api) {
  if (Api.Does == Effect::SetDevice)
    return DeviceWork::Selects;
  if (Api.PinsHostMemory)
    return DeviceWork::PinsMemory;
  if (Api.Does == Effect::Make)
    return DeviceWork::Allocates;
  bool Computes = Api.Does == Effect::Launch ||
                  Api.Does == Effect::AccessSymbol ||
                  (Api.Library != api::Cudart && Api.Does != Effect::Free);
  return Computes ? DeviceWork::Computes : DeviceWork::Incidental;
}

/// If one of the two devices changes from round to round and the other does
/// not, they differ in at least one of the rounds.
static bool differsInSomeRound(FunctionAnalysis &R, State &S, DeviceUse Use) {
  const CallChain &Call = R.Chains[Use.Call];
  for (const DeviceUse &Earlier : S.DeviceUses) {
    const CallChain &Other = R.Chains[Earlier.Call];
    if (Other.Op == Call.Op && Other.Inner == Call.Inner)
      return (Earlier.OfCall == Use.OfCall &&
              !S.maySame(Earlier.OfHandle, Use.OfHandle, R.Terms)) ||
             (Earlier.OfHandle == Use.OfHandle &&
              !S.maySame(Earlier.OfCall, Use.OfCall, R.Terms));
  }
  if (R.isInLoop(Use.Call) && S.DeviceUses.size() < MaxDeviceUses)
    S.DeviceUses.push_back(Use);
  return false;
}

void checkSameDevice(FunctionAnalysis &R, State &S, Requirement Required) {
  TermTable &Terms = R.Terms;
  TermId Home = Terms.unary(Term::Home, Required.Subject);
  if (!Home || !Required.Other)
    return;
  DeviceUse Use{Required.Call, Terms.deviceOf(Home),
                Terms.deviceOf(Required.Other)};
  if (Use.OfHandle && Use.OfCall) {
    R.DependsOnDevice = true;
    if (S.areSame(Use.OfHandle, Use.OfCall, Terms))
      return;
    bool Differs = !S.maySame(Use.OfHandle, Use.OfCall, Terms);
    if (Differs || differsInSomeRound(R, S, Use)) {
      Witness Path = R.witness(S);
      Path.Trace.addFailure(Required.Failure);
      Path.Unknown.add(Required.Unknown.find(Aspect::Device), Aspect::Subject);
      // A merge may have lost that the callee skips the call on this device.
      if (any_of(Required.Conditions, [&](const Fact &F) {
            return !R.Merges.sourcesOf(F.Subject).empty();
          }))
        Path.Unknown.add(R.uncertainty(Cause::LossyMerge, Aspect::Paths));
      return R.record(
          WrongDevice{Required.Call, Required.Subject, S.Past.LastSet,
                      !Differs || R.isInLoop(Required.Call)},
          Path, R.whyOnUnknownDevice(Terms[Required.Subject].Origin));
    }
  }
  if (!R.IsMain && (Terms.isInput(Home) || Terms.isInput(Required.Other)))
    passToCallers(R, S, std::move(Required));
}

/// Main keeps these too, since the checks compare them with one another.
void checkOnDevice(FunctionAnalysis &R, State &S, Requirement Required) {
  DeviceWork Work = classifyWork(*R.Chains[Required.Call].Api);
  const Term &Device = R.Terms[R.Terms.deviceOf(Required.Subject)];
  if (Device.Is == Term::SavedDevice)
    return;
  if (Work != DeviceWork::Selects && !Device.isFoundDevice() &&
      !Required.BringsContext)
    R.record(CoveredWork{Required.Call}, R.witness(S));
  if (Work == DeviceWork::PinsMemory && Device.Is == Term::EntryDevice &&
      !Required.Failure && !S.Past.PinnedEarly)
    S.Past.PinnedEarly = Required.Call;
  // The requirements of one callee may be from different paths.
  if (Work == DeviceWork::Selects && !Device.isFoundDevice() &&
      S.Past.PinnedEarly &&
      R.Chains[S.Past.PinnedEarly].Op != R.Chains[Required.Call].Op)
    R.record(PinBeforeSelection{S.Past.PinnedEarly, Required.Call},
             R.witness(S));
  R.DependsOnDevice |=
      Work == DeviceWork::Selects && Device.Is == Term::Constant;
  // Error paths must not crowd out the path that succeeds.
  unsigned Class =
      to_underlying(Work) << 1 | (Required.Failure || S.Trace.Failure);
  passToCallers(R, S, std::move(Required), Class);
}

void checkFreeMemoryQuery(FunctionAnalysis &R, State &S, ChainId Call) {
  TermId Current = S.device(R.Terms);
  if (!S.Asked.Device || S.Past.LastSet || !S.Owned.Stack.empty() ||
      R.Terms[S.Asked.Device].isFoundDevice() ||
      S.areSame(S.Asked.Device, Current, R.Terms))
    return;
  R.DependsOnDevice = true;
  R.record(QueryOfOtherDevice{Call, S.Asked}, R.witness(S));
}

} // namespace cudactx::engine
