// Hashes all that the analysis of a function depends on.

#include "engine/SummaryKeys.h"
#include "engine/Engine.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cudactx::engine {

using ir::FunctionId;
using ir::NoFunction;

SummaryKeys::SummaryKeys(const Engine &E) : E(E) {
#define LIMIT(Id, ...) WholeProgram.add(E.Max.Id);
#include "model/Limits.def"
  WholeProgram.add(E.Graph.hashFeatures());
  for (FunctionId F = 0; F < E.Program.size(); ++F) {
    ir::Defined<ir::Function> Body = E.Program[F];
    StringRef Path = Body.In->Files[Body->Loc.File].Path;
    // DenseMap reserves the two highest values.
    Names.push_back(ir::Hasher().add(Body->Id, xxh3_64bits(Path)).result() >>
                    1);
    if (auto [It, IsNew] = ByName.try_emplace(Names.back(), F); !IsNew)
      It->second = NoFunction;
  }
}

SummaryKeys::Node SummaryKeys::describe(FunctionId F) const {
  const ir::Program &Program = E.Program;
  ir::Defined<ir::Function> Body = Program[F];
  Node Result;
  ir::Hasher Hash = WholeProgram;
  Hash.add(ir::hashFunction(*Body), Body.In->IsPython, E.Graph.reachesCuda(F));
  auto AddFunction = [&](FunctionId Other, bool IsFollowed = true) {
    Hash.add(Other == NoFunction);
    if (Other == NoFunction)
      return;
    Hash.add(Names[Other], E.Graph.reachesCuda(Other));
    if (IsFollowed)
      Result.Dependencies.push_back(Other);
  };

  if (const Scenario *Plan = E.scenario(F)) {
    Hash.add(Plan->Is, Plan->Start, Plan->Record);
    for (FunctionId Member :
         {Plan->Constructor, Plan->Middle, Plan->Destructor})
      AddFunction(Member);
  } else {
    AddFunction(F, /*IsFollowed=*/false);
  }
  if (const auto *Class = Program.findRecord(Body->Owner))
    Hash.add(Class->In->IsPython, (*Class)->Destructor);

  for (const ir::Expr &Part : Body->Exprs)
    if (Part.Is == ir::Expr::Field) {
      Hash.add(E.Graph.isRead(Part.Value), E.Graph.isContextField(Part.Value));
    } else if (Part.Is == ir::Expr::Function) {
      AddFunction(Program.findFunction(Body.In, Part.Value));
    } else if (Part.Is == ir::Expr::Global) {
      ir::Symbol Key = Program.globalKey(Body.In, Part.Value);
      ir::Defined<ir::Global> Global = Program.globals().lookup(Key);
      Hash.add(Key, bool(Global), Global && Global->IsThreadLocal);
      // The function that has a local static registers its destructor.
      if (Global && Global->Function)
        for (ir::Symbol Id : {Global->Initializer, Global->Finalizer})
          AddFunction(Program.findFunction(Global.In, Id));
    }
  for (const ir::Block &B : Body->Blocks)
    for (const ir::Op &Op : B.Ops) {
      if (Op.Callee)
        AddFunction(Program.findFunction(Body.In, Op.Callee));
      if (!Op.Slot)
        continue;
      for (ir::Defined<ir::Binding> Target : Program.bindings(Op.Slot)) {
        Hash.add(Target->Table, ir::hashSemantics(Target->Api));
        AddFunction(Program.findFunction(Target.In, Target->Target),
                    /*IsFollowed=*/!E.Graph.targets(Op.Slot).empty());
      }
    }
  Result.Hash = Hash.result();
  return Result;
}

SummaryKeys::Node &SummaryKeys::node(FunctionId F) {
  if (F >= Nodes.size())
    Nodes.resize(F + 1);
  std::optional<Node> &Known = Nodes[F];
  if (!Known)
    Known = describe(F);
  return *Known;
}

uint64_t SummaryKeys::hashReachable(FunctionId From) {
  ir::Hasher Hash;
  SetVector<FunctionId> Reached;
  Reached.insert(From);
  for (size_t I = 0; I < Reached.size(); ++I) {
    const Node &Next = node(Reached[I]);
    Hash.add(Next.Key.value_or(Next.Hash));
    if (!Next.Key)
      Reached.insert(Next.Dependencies.begin(), Next.Dependencies.end());
  }
  return Hash.result();
}

uint64_t SummaryKeys::keyOf(FunctionId F) {
  Node &Self = node(F);
  ir::Hasher Hash;
  Hash.add(Self.Hash);
  // In recursion a callee has no key yet. A caller that runs this function in
  // place will find it summarised, so what it is made of counts all the same.
  for (FunctionId Callee : Self.Dependencies)
    if (const std::optional<uint64_t> &Key = node(Callee).Key)
      Hash.add(*Key);
    else
      Hash.add(hashReachable(Callee));
  return Self.Key.emplace(Hash.result());
}

} // namespace cudactx::engine
