// fork-after-init: a child process uses CUDA after its parent has started it.

#include "rules/CheckContext.h"

namespace cudactx::rules {

/// The child's code is right wherever else it runs, and the cure is at the
/// start.
static void reportAtStart(CheckContext &C, const Issue<CallAfterFork> &Late) {
  const api::Semantics &Api = *C.Chains[Late.Call].Api;
  if (C.dismiss(Late.Call, Api.isQuery() ? "a query does not raise" : nullptr))
    return;
  C.warn(Late, C.written(Late.Fork),
         "this forks after CUDA was initialised, so " + C.callName(Late.Call) +
             " fails in the child with " +
             (Api.Library == api::PyTorch
                  ? "\"Cannot re-initialize CUDA in forked subprocess\""
                  : "\"initialization error\""))
      .noteFailure()
      .noteCall(Late.Init, C.callName(Late.Init) + " initialises CUDA here")
      .noteCall(Late.Call, "the child makes the call here")
      .Result.Cure = "start the child with the method \"spawn\", as "
                     "'multiprocessing.get_context' lets you";
}

void checkForkAfterInit(CheckContext &C) {
  for (const Issue<CallAfterFork> &Late : C.issues<CallAfterFork>()) {
    // A scenario calls methods in an order that their users may never choose.
    if (const Scenario *Plan = C.E.scenario(Late.In);
        Plan && Plan->Is == Scenario::Repeat)
      continue;
    if (C.isPython(C.Chains[C.written(Late.Fork)].In)) {
      reportAtStart(C, Late);
      continue;
    }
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
