// fork-after-init: a child process uses CUDA after its parent has started it.

#include "rules/CheckContext.h"

namespace cudactx::rules {

void checkForkAfterInit(CheckContext &C) {
  for (const Issue<CallAfterFork> &Late : C.issues<CallAfterFork>()) {
    // A scenario calls methods in an order that their users may never choose.
    if (const Scenario *Plan = C.E.scenario(Late.In);
        Plan && Plan->Is == Scenario::Repeat)
      continue;
    ChainId Call = C.written(Late.Call);
    // The runtime may answer a query from what the parent has found out.
    const api::Semantics &Api = *C.Chains[Call].Api;
    bool MayWork =
        Api.Library == api::Cudart && Api.Needs == api::Need::Nothing;
    C.warn(Late, Call,
           C.callName(Call) + (MayWork ? " can fail" : " fails") +
               " here, as the process was forked after "
               "CUDA was initialised")
        .causedBy(&C.Chains.leaf(Late.Fork))
        .noteCall(Late.Init, C.callName(Late.Init) + " initialises CUDA here")
        .noteCall(Late.Fork, "the process forks here")
        .noteFailure()
        .noteCallers(Late.Call, Call);
  }
}

} // namespace cudactx::rules
