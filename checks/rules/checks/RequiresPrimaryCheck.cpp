// requires-primary: a call that needs the primary context meets a created one.

#include "rules/CheckContext.h"

namespace cudactx::rules {

using api::Effect;

void checkRequiresPrimary(CheckContext &C) {
  for (const Issue<RuntimeWork> &Work : C.issues<RuntimeWork>()) {
    bool Swaps = C.Chains.does(Work.Call, Effect::SetDevice);
    if (C.Terms[Work.Context].Is != Term::Created || isSecondSetUp(C.E, Work) ||
        (!Swaps && !C.Chains.does(Work.Call, Effect::PeerAccess)))
      continue;
    ChainId Call = C.written(Work.Call);
    std::string Context = C.named("created context", Work.Start);
    C.warn(Work, Call,
           C.callName(Call) +
               (Swaps ? " replaces " + Context +
                            " with the primary context, and kernels loaded "
                            "before then fail to launch"
                      : " needs the primary context, and fails while " +
                            Context + " is current"))
        .noteCall(Work.Start, "the context is created here")
        .noteFailure()
        .noteCallers(Work.Call, Call);
  }
}

} // namespace cudactx::rules
