// Checks that a call is made where the driver can be used at all: not in a
// forked child, and not in a host function.

#include "engine/Requirements.h"

namespace cudactx::engine {

void checkUsable(FunctionAnalysis &R, State &S, Requirement Required) {
  // A callee's fork comes after all that this function has done so far.
  ChainId Init = Required.Cause ? S.Process.Init : S.Process.InitBeforeFork;
  if (!Required.Cause)
    Required.Cause = S.Process.Fork;
  if (Init) {
    Witness Path = R.witness(S);
    Path.Trace.addFailure(Required.Failure);
    R.record(CallAfterFork{Required.Call, Required.Cause, Init}, Path);
  } else if (!R.IsMain) {
    passToCallers(R, S, std::move(Required));
  }
}

void checkCallback(FunctionAnalysis &R, State &S, Requirement Required) {
  const Term &Target = R.Terms[Required.Subject];
  if (Target.Is == Term::Function)
    R.record(
        HostCallback{Required.Call, static_cast<ir::FunctionId>(Target.Number)},
        R.witness(S));
  else if (!R.IsMain && R.Terms.isInput(Required.Subject))
    passToCallers(R, S, std::move(Required));
}

} // namespace cudactx::engine
