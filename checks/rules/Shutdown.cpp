// static-destructor: teardown that runs after the driver's and cannot bear to
// fail.
//
// Exit handlers run in reverse, and the driver registers its own at cuInit. So
// what was constructed or registered before then is too late.

#include "rules/CheckContext.h"

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

using ir::FunctionId;

static void checkFinalizer(CheckContext &Q, FunctionId F,
                           const Place &Registered, const Twine &Why) {
  if (!Q.E.hasSummary(F))
    return;
  for (const State &Outcome : Q.E.summary(F).Outcomes) {
    if (!Outcome.Fatal || Outcome.Leaves == Exit::Return)
      continue;
    ChainId Call = Q.written(Outcome.Fatal);
    ChainId End = Q.Chains[Outcome.Trace.Thrown].Leaf;
    bool Throws = Q.Chains[End].Op->Is == ir::Op::Throw;
    DiagnosticBuilder &D =
        Q.warn(Check::StaticDestructor, Call,
               Q.callName(Call) +
                   " can run after the driver has shut down, and its "
                   "failure then " +
                   (Throws ? "throws" : "ends the process"));
    D.Root = Q.E.Program[F].Item;
    D.Result.Shown.Notes.push_back({Registered, Why.str()});
    D.noteCallers(Outcome.Fatal, Call)
        .note(End, Throws ? "the exception is thrown here"
                          : "the process is ended here");
  }
}

/// Whether the function's first CUDA call, in source order, is after the place.
static bool initializesLater(const CheckContext &Q, FunctionId F,
                             uint32_t Offset) {
  ir::Defined<ir::Function> Body = Q.E.Program[F];
  bool Later = false;
  for (const ir::Block &B : Body->Blocks)
    for (const ir::Op &Op : B.Ops) {
      if (!Q.E.Graph.reachesCuda(Body.In, Op))
        continue;
      if (Op.Loc.Offset < Offset)
        return false;
      Later = true;
    }
  return Later;
}

/// Whether one of the functions, or a function that it calls, calls cuInit.
static bool callsInit(const CheckContext &Q, ArrayRef<FunctionId> Functions) {
  SmallVector<FunctionId> Near(Functions);
  for (FunctionId F : Functions)
    append_range(Near, Q.E.Graph.callees(F));
  for (ChainId Id = 1; Id < Q.Chains.size(); ++Id)
    if (Q.Chains.does(Id, api::Effect::Init) &&
        is_contained(Near, Q.Chains[Id].In))
      return true;
  return false;
}

static bool isBuiltBeforeInit(const CheckContext &Q,
                              ir::Defined<ir::Global> G) {
  FunctionId Initializer = Q.E.Program.findFunction(G.In, G->Initializer);
  if (Initializer != ir::NoFunction && Q.E.Graph.reachesCuda(Initializer))
    return false;
  // A constructor that is out of sight may start the driver.
  if (Initializer != ir::NoFunction &&
      (!Q.E.hasSummary(Initializer) ||
       any_of(Q.E.summary(Initializer).Outcomes,
              [](const State &O) { return O.Past.SawUnknownCall; })))
    return false;
  if (!G->Function)
    return true;
  FunctionId Owner = Q.E.Program.findFunction(G.In, G->Function);
  if (Owner == ir::NoFunction ||
      (Initializer == ir::NoFunction && !G->InitialValue))
    return false;
  SmallVector<FunctionId> Starters = Q.members(G->Record);
  if (initializesLater(Q, Owner, G->Loc.Offset))
    Starters.push_back(Owner);
  return callsInit(Q, Starters);
}

static void checkHandlers(CheckContext &Q, FunctionId F) {
  ir::Defined<ir::Function> Body = Q.E.Program[F];
  for (const ir::Block &B : Body->Blocks)
    for (const ir::Op &Op : B.Ops)
      if (Op.Is == ir::Op::AtExit && initializesLater(Q, F, Op.Loc.Offset) &&
          (Body->Is == ir::Function::Role::Main || callsInit(Q, F)))
        checkFinalizer(Q, Q.E.Program.findFunction(Body.In, Op.Callee),
                       Site{Body.In}.placeOf(Op.Loc),
                       "the handler is registered before the driver starts, so "
                       "it runs after the driver's own");
}

void checkShutdown(CheckContext &Q) {
  DenseSet<FunctionId> OfGlobals;
  for (const auto &[Key, Global] : Q.E.Program.globals()) {
    FunctionId F = Q.E.Program.findFunction(Global.In, Global->Finalizer);
    if (F == ir::NoFunction || !Q.E.Graph.reachesCuda(F))
      continue;
    OfGlobals.insert(F);
    if (isBuiltBeforeInit(Q, Global))
      checkFinalizer(Q, F, Site{Global.In}.placeOf(Global->Loc),
                     "'" + Global->Name +
                         "' is constructed before the driver starts, so it is "
                         "destroyed after the driver's shutdown");
  }
  for (FunctionId F : Q.E.Graph.order()) {
    ir::Defined<ir::Function> Body = Q.E.Program[F];
    checkHandlers(Q, F);
    if (Body->Is == ir::Function::Role::StaticFinalizer &&
        !OfGlobals.contains(F))
      checkFinalizer(Q, F, Site{Body.In}.placeOf(Body->Loc),
                     Q.functionName(F) + " runs after every exit handler");
  }
}

} // namespace cudactx::rules
