// Which functions reach CUDA, which others they need, and in what order.

#include "model/CallGraph.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudactx::model {

using ir::FunctionId;
using ir::NoFunction;

bool involvesContext(const api::Semantics &Api) {
  if (Api.isQuery())
    return false;
  return Api.Does != api::Effect::None || Api.Needs != api::Need::Nothing ||
         Api.Context != api::NoArgument || Api.Handle != api::NoArgument ||
         Api.Stream != api::NoArgument;
}

bool isFork(const ir::Op &Call) {
  return Call.has(ir::Op::System) &&
         (Call.Name == "fork" || Call.Name == "daemon");
}

size_t countOperations(const ir::Function &F) {
  size_t Count = 0;
  for (const ir::Block &B : F.Blocks)
    Count += B.Ops.size() + 1;
  return Count;
}

CallGraph::CallGraph(const ir::Program &Program, const Limits &Limit)
    : Program(Program), MaxTargets(Limit.CallTargets), Nodes(Program.size()) {
  for (const auto &[Id, Record] : Program.records())
    for (const ir::Field &Field : Record->Fields)
      if (Field.IsContext)
        ContextFields.insert(Field.Id);
  for (FunctionId F = 0; F < Nodes.size(); ++F)
    addEdges(F);
  findAddressesTaken();
  propagateReachability();
  selectFunctions();
  sort();
  for (FunctionId F : Order)
    noteReads(F);
}

ArrayRef<ir::Defined<ir::Binding>> CallGraph::targets(ir::Symbol Slot) const {
  ArrayRef<ir::Defined<ir::Binding>> All = Program.bindings(Slot);
  return All.take_front(All.size() <= MaxTargets ? All.size() : 0);
}

void CallGraph::addEdges(FunctionId F) {
  ir::Defined<ir::Function> Body = Program[F];
  Node &Self = Nodes[F];
  // These tell what a library lends to its callers, and what it frees for them.
  bool GivesPointer =
      Body->Result == ir::Function::ResultKind::Pointer ||
      any_of(Body->Parameters, std::mem_fn(&ir::Parameter::IsPointerOutput));
  Self.IsNeeded |=
      (Body->CastsDeviceAddress && GivesPointer) ||
      (!Body->FreedRecords.empty() && Body->Is == ir::Function::Role::Free);
  for (const ir::Block &B : Body->Blocks)
    for (const ir::Op &Op : B.Ops) {
      if (Op.Is >= ir::Op::Call)
        addEdges(F, Op);
      // A store to a context field tells where the handles in it come from.
      const ir::Expr &Dest = Body->Exprs[Op.Dest];
      Self.IsNeeded |=
          Dest.Is == ir::Expr::Field && ContextFields.contains(Dest.Value);
    }
  for (const ir::Expr &E : Body->Exprs)
    if (E.Is == ir::Expr::Function)
      Self.Callees.push_back(Program.findFunction(Body.In, E.Value));
  llvm::sort(Self.Callees);
  Self.Callees.erase(llvm::unique(Self.Callees), Self.Callees.end());
  if (!Self.Callees.empty() && Self.Callees.back() == NoFunction)
    Self.Callees.pop_back();
}

void CallGraph::addEdges(FunctionId F, const ir::Op &Call) {
  ir::Defined<ir::Function> Body = Program[F];
  Node &Self = Nodes[F];
  auto NoteApi = [&](const std::optional<api::Semantics> &Api) {
    if (!Api)
      return;
    Self.ReachesCuda |= involvesContext(*Api);
    SelectsDevice |= Api->Does == api::Effect::SetDevice;
    AddsCallback |= Api->Does == api::Effect::AddCallback;
    CreatesOrResets |=
        Api->Does == api::Effect::Create || Api->Does == api::Effect::Reset;
    SharesMemoryWithHost |= Api->PinsHostMemory || Api->has(api::ManagesMemory);
    if (Api->Does == api::Effect::Free)
      FreedKinds |= 1U << static_cast<unsigned>(Api->Kind);
  };
  NoteApi(Call.Api);
  Forks |= isFork(Call);

  const ir::Expr &Pointer = Body->Exprs[Call.Value];
  FunctionId Callee = Program.findFunction(
      Body.In, Pointer.Is == ir::Expr::Function ? Pointer.Value : Call.Callee);
  if (Callee != NoFunction) {
    Self.Callees.push_back(Callee);
    Nodes[Callee].IsSpawned |= Call.Is == ir::Op::Spawn;
    Nodes[Callee].IsCalledDirectly |= Call.Is == ir::Op::Call;
  }
  for (ir::Defined<ir::Binding> Target : targets(Call.Slot)) {
    NoteApi(Target->Api);
    Callee = Program.findFunction(Target.In, Target->Target);
    Self.Callees.push_back(Callee);
    if (Callee != NoFunction)
      Nodes[Callee].IsSpawned |= Call.Is == ir::Op::Spawn;
  }
}

void CallGraph::findAddressesTaken() {
  auto Note = [&](const ir::Unit *In, ir::Symbol Id) {
    if (FunctionId F = Program.findFunction(In, Id); F != NoFunction)
      Nodes[F].IsAddressTaken = true;
  };
  for (FunctionId F = 0; F < Nodes.size(); ++F)
    for (const ir::Expr &E : Program[F]->Exprs)
      if (E.Is == ir::Expr::Function)
        Note(Program[F].In, E.Value);
  // The table of a virtual method is its class.
  for (const ir::Unit *U : Program.units())
    for (const ir::Binding &B : U->Bindings)
      if (!Program.findRecord(B.Table))
        Note(U, B.Target);
}

void CallGraph::propagateReachability() {
  std::vector<std::vector<FunctionId>> Callers(Nodes.size());
  std::vector<FunctionId> Work;
  for (FunctionId F = 0; F < Nodes.size(); ++F) {
    for (FunctionId Callee : Nodes[F].Callees)
      Callers[Callee].push_back(F);
    if (Nodes[F].ReachesCuda)
      Work.push_back(F);
  }
  for (size_t I = 0; I < Work.size(); ++I)
    for (FunctionId Caller : Callers[Work[I]])
      if (!std::exchange(Nodes[Caller].ReachesCuda, true))
        Work.push_back(Caller);
}

void CallGraph::selectFunctions() {
  DenseSet<ir::Symbol> Owners;
  for (FunctionId F = 0; F < Nodes.size(); ++F)
    if (Nodes[F].ReachesCuda && Program[F]->HasThis)
      Owners.insert(Program[F]->Owner);

  // When an object is built decides whether its destructor comes too late.
  for (const auto &[Key, Global] : Program.globals()) {
    FunctionId Start = Program.findFunction(Global.In, Global->Initializer);
    FunctionId End = Program.findFunction(Global.In, Global->Finalizer);
    if (Start != NoFunction && End != NoFunction)
      Nodes[Start].IsNeeded |= Nodes[End].ReachesCuda;
  }

  std::vector<FunctionId> Work;
  for (FunctionId F = 0; F < Nodes.size(); ++F) {
    const ir::Function &Body = *Program[F];
    bool IsSpecial = Body.Is >= ir::Function::Role::Constructor &&
                     Body.Is <= ir::Function::Role::Destructor;
    Nodes[F].IsNeeded |=
        Nodes[F].ReachesCuda || (IsSpecial && Owners.contains(Body.Owner));
    if (Nodes[F].IsNeeded)
      Work.push_back(F);
  }
  // Any callee may throw, end the process or decide a branch.
  for (size_t I = 0; I < Work.size(); ++I)
    for (FunctionId Callee : Nodes[Work[I]].Callees)
      if (!std::exchange(Nodes[Callee].IsNeeded, true))
        Work.push_back(Callee);
}

void CallGraph::sort() {
  // Call chains can be thousands deep, so the walk keeps its own stack.
  std::vector<bool> Seen(Nodes.size());
  std::vector<std::pair<FunctionId, size_t>> Path;
  auto Enter = [&](FunctionId F) {
    if (!Nodes[F].IsNeeded || Seen[F])
      return;
    Seen[F] = true;
    Path.emplace_back(F, 0);
  };
  for (FunctionId Start = 0; Start < Nodes.size(); ++Start) {
    Enter(Start);
    while (!Path.empty()) {
      auto &[F, Next] = Path.back();
      if (Next < Nodes[F].Callees.size()) {
        Enter(Nodes[F].Callees[Next++]);
        continue;
      }
      Order.push_back(F);
      Path.pop_back();
    }
  }
}

void CallGraph::noteReads(FunctionId F) {
  ir::Defined<ir::Function> Body = Program[F];
  auto Note = [&](ir::ExprId Id) {
    if (Body->Exprs[Id].Is == ir::Expr::Field)
      Read.insert(Body->Exprs[Id].Value);
  };
  for (const ir::Expr &E : Body->Exprs) {
    Note(E.Left);
    if (E.Is == ir::Expr::Global)
      Read.insert(Program.globalKey(Body.In, E.Value));
  }
  for (const ir::Block &B : Body->Blocks) {
    Note(B.End.Value);
    for (const ir::Op &Op : B.Ops) {
      Note(Op.Value);
      for (const ir::Argument &Arg : Op.Args)
        Note(Arg.Expr);
    }
  }
}

bool CallGraph::reachesCuda(const ir::Unit *In, const ir::Op &Call) const {
  auto Reaches = [&](const ir::Unit *From, ir::Symbol Id,
                     const std::optional<api::Semantics> &Api) {
    FunctionId F = Program.findFunction(From, Id);
    return (Api && involvesContext(*Api)) ||
           (F != NoFunction && reachesCuda(F));
  };
  return Call.Is == ir::Op::Call &&
         (Reaches(In, Call.Callee, Call.Api) ||
          any_of(targets(Call.Slot), [&](ir::Defined<ir::Binding> Target) {
            return Reaches(Target.In, Target->Target, Target->Api);
          }));
}

} // namespace cudactx::model
