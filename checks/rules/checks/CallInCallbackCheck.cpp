// call-in-callback: a host function of a stream or a graph calls CUDA.

#include "rules/CheckContext.h"

namespace cudactx::rules {

void checkCallInCallback(CheckContext &C) {
  for (const Issue<HostCallback> &Callback : C.issues<HostCallback>())
    for (const Requirement &Use : C.E.summary(Callback.Function).Requirements) {
      if (Use.Is != Requirement::Usable)
        continue;
      ChainId Call = C.written(Use.Call);
      C.warn(witnessOf(Callback.Function, Use), Call,
             C.callName(Call) +
                 " is called from a host function, where CUDA calls are not "
                 "permitted and can fail or deadlock")
          .causedBy(C.E.Program[Callback.Function].Item)
          .noteCall(Callback.Call, C.functionName(Callback.Function) +
                                       " becomes a host function here")
          .noteFailure()
          .noteCallers(Use.Call, Call);
    }
}

} // namespace cudactx::rules
