// static-destructor: teardown that runs after the driver's, and throws or
// aborts when it fails.
//
// Exit handlers run in reverse, and the driver registers its own at cuInit. So
// what was constructed or registered before then is too late.

#include "rules/CheckContext.h"

using namespace llvm;

namespace cudactx::rules {

using ir::FunctionId;

static void checkFinalizer(CheckContext &C, FunctionId F,
                           const Place &Registered, const Twine &Why,
                           Exemption InTime = {}) {
  if (!C.E.hasSummary(F))
    return;
  for (const State &Outcome : C.E.summary(F).Outcomes) {
    if (!Outcome.Fatal || Outcome.Leaves == Exit::Return ||
        C.dismiss(Outcome.Fatal, InTime))
      continue;
    ChainId Call = C.written(Outcome.Fatal);
    ChainId End = C.Chains[Outcome.Trace.Thrown].Leaf;
    bool Throws = C.Chains[End].Op->Is == ir::Op::Throw;
    DiagnosticBuilder &D =
        C.warn({F}, Call,
               C.callName(Call) +
                   " can run after the driver has shut down, and its "
                   "failure then " +
                   (Throws ? "throws" : "ends the process"));
    D.causedBy(C.E.Program[F].Item)
        .note(Registered, Why)
        .noteCallers(Outcome.Fatal, Call)
        .note(End, Throws ? "the exception is thrown here"
                          : "the process is ended here");
  }
}

/// Whether the function's first CUDA call, in source order, is after the place.
static bool initializesLater(const CheckContext &C, FunctionId F,
                             uint32_t Offset) {
  ir::Defined<ir::Function> Body = C.E.Program[F];
  bool Later = false;
  for (const ir::Block &B : Body->Blocks)
    for (const ir::Op &Op : B.Ops) {
      if (!C.E.Graph.reachesCuda(Body.In, Op))
        continue;
      if (Op.Loc.Offset < Offset)
        return false;
      Later = true;
    }
  return Later;
}

/// Whether one of the functions, or a function that it calls, calls cuInit.
static bool callsInit(const CheckContext &C, ArrayRef<FunctionId> Functions) {
  SmallVector<FunctionId> Near(Functions);
  for (FunctionId F : Functions)
    append_range(Near, C.E.Graph.callees(F));
  for (ChainId Id : C.Chains.withEffect())
    if (C.Chains.does(Id, api::Effect::Init) &&
        is_contained(Near, C.Chains[Id].In))
      return true;
  return false;
}

/// Whether every path of a main that constructs the local static does so before
/// anything can have started the driver.
static bool isBuiltFirst(const CheckContext &C, ir::Symbol Key) {
  bool IsBuilt = false;
  for (FunctionId F : C.E.Graph.order())
    if (C.Entries.isMain(F))
      for (const State &Outcome : C.E.summary(F).Outcomes)
        for (const ExitHandler &Handler : Outcome.AtExit.List) {
          if (Handler.Variable != Key)
            continue;
          if (Handler.IsInTime || Handler.MayBeInTime)
            return false;
          IsBuilt = true;
        }
  return IsBuilt;
}

static bool isBuiltBeforeInit(const CheckContext &C, ir::Symbol Key,
                              ir::Defined<ir::Global> G) {
  FunctionId Initializer = C.E.Program.findFunction(G.In, G->Initializer);
  if (Initializer != ir::NoFunction && C.E.Graph.reachesCuda(Initializer))
    return false;
  // A constructor that is out of sight may start the driver.
  if (Initializer != ir::NoFunction &&
      (!C.E.hasSummary(Initializer) ||
       any_of(C.E.summary(Initializer).Outcomes, [](const State &O) {
         return O.Past.Unknown.find(Aspect::References);
       })))
    return false;
  if (!G->Function || isBuiltFirst(C, Key))
    return true;
  FunctionId Owner = C.E.Program.findFunction(G.In, G->Function);
  if (Owner == ir::NoFunction ||
      (Initializer == ir::NoFunction && !G->InitialValue))
    return false;
  SmallVector<FunctionId> Starters = C.Related.members(G->Record);
  if (initializesLater(C, Owner, G->Loc.Offset))
    Starters.push_back(Owner);
  return callsInit(C, Starters);
}

/// Whether the function ends by storing zero as the size of, or the pointer in,
/// the global or one of its members. An assignment stores zero only at first.
static bool empties(const ir::Function &F, ir::Symbol Global) {
  DenseMap<int64_t, bool> EndsEmpty;
  for (const ir::Block &B : F.Blocks)
    for (const ir::Op &Op : B.Ops) {
      const ir::Expr &Dest = F.Exprs[Op.Dest], &Value = F.Exprs[Op.Value];
      if (Op.Is != ir::Op::Assign || Dest.Is != ir::Expr::Field ||
          (Dest.Value != ir::builtin::Size &&
           Dest.Value != ir::builtin::Pointer))
        continue;
      const ir::Expr &Member = F.Exprs[Dest.Left], *Root = &Member;
      while (Root->Is == ir::Expr::Field)
        Root = &F.Exprs[Root->Left];
      if (Root->Is == ir::Expr::Global &&
          static_cast<ir::Symbol>(Root->Value) == Global)
        EndsEmpty[Member.Value] =
            Value.Is == ir::Expr::Constant && Value.Value == 0;
    }
  return is_contained(make_second_range(EndsEmpty), true);
}

static Exemption exemptEmptied(const CheckContext &C, const ir::Global &G) {
  bool HasMain = C.Entries.hasMain();
  for (FunctionId F = 0; F < C.E.Program.size(); ++F) {
    const ir::Function &Body = *C.E.Program[F];
    bool Runs = !HasMain || C.Entries.isMain(F) || !C.Entries.isRoot(F) ||
                C.Entries.unknownCaller(F);
    if (Runs && Body.Id != G.Initializer && Body.Id != G.Finalizer &&
        Body.Id != G.Function && empties(Body, G.Id))
      return Heuristic::EmptiedInTime;
  }
  return {};
}

static void checkHandlers(CheckContext &C, FunctionId F) {
  ir::Defined<ir::Function> Body = C.E.Program[F];
  for (const ir::Block &B : Body->Blocks)
    for (const ir::Op &Op : B.Ops)
      if (Op.Is == ir::Op::AtExit && initializesLater(C, F, Op.Loc.Offset) &&
          (Body->Is == ir::Function::Role::Main || callsInit(C, F)))
        checkFinalizer(C, C.E.Program.findFunction(Body.In, Op.Callee),
                       Site{Body.In}.placeOf(Op.Loc),
                       "the handler is registered before the driver starts, so "
                       "it runs after the driver's own");
}

void checkStaticDestructor(CheckContext &C) {
  DenseSet<FunctionId> OfGlobals;
  for (const auto &[Key, Global] : C.E.Program.globals()) {
    FunctionId F = C.E.Program.findFunction(Global.In, Global->Finalizer);
    if (F == ir::NoFunction || !C.E.Graph.reachesCuda(F))
      continue;
    OfGlobals.insert(F);
    // Thread-locals are destroyed before any exit handler runs.
    if (!Global->IsThreadLocal && isBuiltBeforeInit(C, Key, Global))
      checkFinalizer(C, F, Site{Global.In}.placeOf(Global->Loc),
                     "'" + Global->Name +
                         "' is constructed before the driver starts, so it is "
                         "destroyed after the driver's shutdown",
                     exemptEmptied(C, *Global));
  }
  for (FunctionId F : C.E.Graph.order()) {
    ir::Defined<ir::Function> Body = C.E.Program[F];
    checkHandlers(C, F);
    if (Body->Is == ir::Function::Role::StaticFinalizer &&
        !OfGlobals.contains(F))
      checkFinalizer(C, F, Site{Body.In}.placeOf(Body->Loc),
                     C.functionName(F) + " runs after every exit handler");
  }
}

} // namespace cudactx::rules
