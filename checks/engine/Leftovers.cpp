// Keeps track of what a path has left allocated or in flight.

#include "engine/FunctionAnalysis.h"
#include "llvm/ADT/BitVector.h"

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

/// Whether \p Make is a call of \p Body that stores its resource in a local
/// which is only ever given to CUDA, and never to a call that frees.
static bool staysInLocal(const ir::Function &Body, const ir::Op &Make) {
  if (!Make.Api || Make.Api->Handle < 0 ||
      size_t(Make.Api->Handle) >= Make.Args.size())
    return false;
  const ir::Expr &Output = Body.Exprs[Make.Args[Make.Api->Handle].Expr];
  if (Output.Is != ir::Expr::Local)
    return false;
  BitVector UsesLocal;
  auto Mentions = [&](ir::ExprId Id) {
    return Id != ir::NoExpr && UsesLocal[Id];
  };
  for (const ir::Expr &E : Body.Exprs)
    UsesLocal.push_back(E.Is == ir::Expr::Local
                            ? E.Value == Output.Value
                            : Mentions(E.Left) || Mentions(E.Right));
  auto PassesOn = [&](const ir::Op &Op) {
    if (Op.Api && Op.Api->Does != api::Effect::Free)
      return false;
    return Mentions(Op.Value) || any_of(Op.Args, [&](const ir::Argument &Arg) {
             return Mentions(Arg.Expr);
           });
  };
  return none_of(Body.Blocks,
                 [&](const ir::Block &B) { return any_of(B.Ops, PassesOn); });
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
    const auto &Call = Chains[Terms[Made].Origin];
    bool MayBeIt =
        Made == Resource ||
        ((Kinds >> Terms[Made].Detail & 1) &&
         !(Call.In == Id && Call.Op == Chains.site(Terms[Made].Origin) &&
           staysInLocal(Body, *Call.Op)));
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

void FunctionAnalysis::noteBusyContext(State &S) {
  if (S.Left.BusyStream)
    return;
  TermId Current = Terms.context(S.current(Terms));
  S.Left.BusyContext =
      Terms[Current].Is == Term::Created ? Current : UnknownTerm;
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
  // A wait is for one context only.
  if (Api.has(api::WaitsForContext) &&
      S.Left.isBusyOutside(Terms.context(S.current(Terms))))
    return;
  noteBusyContext(S);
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
