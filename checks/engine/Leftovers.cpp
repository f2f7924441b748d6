// Keeps track of what a path has left allocated or in flight.

#include "engine/FunctionAnalysis.h"

using namespace llvm;

namespace cudactx::engine {

/// A fix names only the first few, so more would be of no use.
constexpr size_t MaxAllocated = 32;

void FunctionAnalysis::noteAllocated(State &S, TermId Resource) {
  api::Resource Kind = Terms[Resource].resourceKind();
  if (E.Graph.createsOrResets() && Terms[Resource].Is == Term::Resource &&
      Kind != api::Resource::None && Kind != api::Resource::Function &&
      S.Left.Allocated.size() < MaxAllocated)
    addUnique(S.Left.Allocated, Resource);
}

void FunctionAnalysis::noteDeallocated(State &S, TermId Resource,
                                       uint32_t Kinds) {
  if (!E.Graph.createsOrResets() || Terms[Resource].Is == Term::Constant)
    return;
  if (ir::Symbol Holder = Terms.holderOfValue(Resource))
    Found.FreedHolders.insert(Holder);
  if (Terms[Resource].Is == Term::Resource) {
    const ir::Op *Make = Chains.site(Terms[Resource].Origin);
    Found.FreedSites.insert(Make);
    if (!is_contained(S.Left.Allocated, Resource))
      Found.FreedTooLate.insert(Make);
    Kinds = 0;
  } else if (Terms.isInput(Resource)) {
    return;
  }
  erase_if(S.Left.Allocated, [&](TermId Made) {
    bool MayBeIt = Made == Resource || (Kinds >> Terms[Made].Detail & 1);
    if (MayBeIt)
      EverFreed.insert(Made);
    return MayBeIt;
  });
}

/// One term stands for what every round of a loop has made.
void FunctionAnalysis::noteLoopOfFree(TermId Resource, ChainId Free) {
  if (Terms[Resource].Is != Term::Resource || !isInLoop(Terms[Resource].Origin))
    return;
  const ir::Op *Make = Chains.site(Terms[Resource].Origin);
  if (isInLoop(Free))
    Found.FreedInLoop.insert(Make);
  else
    Found.FreedAfterLoop.try_emplace(Make, Resource);
}

void FunctionAnalysis::noteTiming(State &S, const api::Semantics &Api,
                                  TermId Stream) {
  if (!E.Graph.createsOrResets())
    return;
  // The host sees a library's results through a copy, which waits for them,
  // unless the two share memory.
  bool IsLibraryWork =
      Api.Library != api::Cudart && Api.isRuntimeWork() &&
      (Api.Does == api::Effect::None || Api.Does == api::Effect::Execute);
  TermId Current = Terms.context(S.current(Terms));
  // A wait is for one context only.
  if (Api.has(api::WaitsForContext) && S.Left.BusyStream &&
      S.Left.BusyContext && S.Left.BusyContext != Current)
    return;
  if (!S.Left.BusyStream)
    S.Left.BusyContext =
        Terms[Current].Is == Term::Created ? Current : UnknownTerm;
  if (Api.has(api::WaitsForContext))
    S.Left.waitForAll();
  else if (Api.has(api::WaitsForStream))
    S.Left.waitFor(Stream);
  else if (Api.Does == api::Effect::Launch || Api.has(api::Queues))
    S.Left.queue(Stream);
  else if (IsLibraryWork && E.Graph.sharesMemoryWithHost())
    S.Left.queue(UnknownTerm);
}

void FunctionAnalysis::noteCleanup(State &S, CallerEffect &End,
                                   TermId Context) {
  // The call that was to start the work may be the one that has failed.
  const api::Semantics *Failed = Chains[S.Trace.Failure].Api;
  bool MayBeIdle = Failed && (Failed->Does == api::Effect::Launch ||
                              Failed->has(api::Queues));
  End.IsBusy |= !End.HasWaited && S.Left.BusyStream && !MayBeIdle;
  End.HasWaited |= S.Left.HasWaited;
  if (End.IsBusy)
    record(Cleanup{End.Call, UnknownTerm}, witness(S));
  erase_if(S.Left.Allocated, [&](TermId Resource) {
    if (End.Is != CallerEffect::Reset && Terms[Resource].Left != Context)
      return false;
    if (!S.Trace.Failure && !S.Trace.Thrown &&
        !S.rangeOf(Resource, Terms).isZero())
      record(Cleanup{End.Call, Resource}, witness(S));
    return true;
  });
  S.Left.BusyStream.reset();
  S.Left.LastEnd = End.Call;
}

} // namespace cudactx::engine
