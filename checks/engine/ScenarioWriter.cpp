// Writes a scenario as IR.

#include "engine/Scenario.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cudactx::engine {

using ir::FunctionId;
using ir::NoFunction;

namespace {
/// Writes a straight line of calls. Every argument that the scenario leaves
/// open is a parameter of its own.
class ScenarioWriter {
public:
  ScenarioWriter(const Scenario &Plan, const ir::Program &Program);

  /// Returns the address of a new object.
  ir::ExprId construct(FunctionId With, ir::ExprId From = ir::NoExpr);
  void call(FunctionId F, ir::ExprId Object, ir::ExprId Other = ir::NoExpr);
  ir::Function finish();

private:
  ir::ExprId add(ir::Expr E);
  ir::ExprId local();
  ir::ExprId load(ir::ExprId Address) {
    return add({ir::Expr::Load, {}, Address});
  }
  void emptyContainers(FunctionId SetUp, ir::ExprId Object);
  ir::Op &emit(FunctionId F, ArrayRef<ir::ExprId> Leading);

  const Scenario &Plan;
  const ir::Program &Program;
  ir::Function Body;
};
} // namespace

ScenarioWriter::ScenarioWriter(const Scenario &Plan, const ir::Program &Program)
    : Plan(Plan), Program(Program) {
  const ir::Program::LinkedRecord *Record = Program.findRecord(Plan.Record);
  Body.Name = Record ? (*Record)->Name : "";
  Body.Owner = Plan.Record;
  Body.Exprs.emplace_back();
  Body.Blocks.emplace_back().End.Is = ir::Terminator::Return;
}

ir::ExprId ScenarioWriter::add(ir::Expr E) {
  Body.Exprs.push_back(E);
  return Body.Exprs.size() - 1;
}

ir::ExprId ScenarioWriter::local() {
  Body.Parameters.emplace_back();
  return add({ir::Expr::Local, {}, ir::NoExpr, ir::NoExpr, Body.LocalCount++});
}

ir::Op &ScenarioWriter::emit(FunctionId F, ArrayRef<ir::ExprId> Leading) {
  const ir::Function &Callee = *Program[F];
  ir::Op Call{ir::Op::Call};
  Call.Callee = Callee.Id;
  Call.Name = Callee.Name;
  Call.Flags = Callee.HasThis ? ir::Op::HasThis : 0;
  // After a failed start a user goes on to nothing but a destructor.
  if (F == Plan.Constructor &&
      (Plan.Is != Scenario::Lifetime || !Callee.isConstructor()))
    Call.Flags |= ir::Op::Succeeds;
  SmallVector<ir::ExprId> Given(F == Plan.Constructor
                                    ? Plan.ConstructorParameter
                                : F == Plan.Middle ? Plan.MiddleParameter
                                                   : Plan.DestructorParameter,
                                ir::NoExpr);
  append_range(Given, Leading);
  Given.resize(Callee.Parameters.size(), ir::NoExpr);
  for (ir::ExprId Arg : Given)
    Call.Args.push_back({Arg != ir::NoExpr ? Arg : load(local())});
  return Body.Blocks.front().Ops.emplace_back(std::move(Call));
}

/// The members that a set-up adds to are empty in a new object.
void ScenarioWriter::emptyContainers(FunctionId SetUp, ir::ExprId Object) {
  const std::vector<ir::Expr> &Exprs = Program[SetUp]->Exprs;
  SmallSetVector<int64_t, 2> Members;
  for (const ir::Expr &E : Exprs)
    if (E.Is == ir::Expr::Field && E.Value == ir::builtin::Elements &&
        Exprs[E.Left].Is == ir::Expr::Field)
      Members.insert(Exprs[E.Left].Value);
  for (int64_t Member : Members) {
    ir::Op Empty{ir::Op::Zero};
    Empty.Dest = add({ir::Expr::Field, {}, Object, ir::NoExpr, Member});
    Body.Blocks.front().Ops.push_back(Empty);
  }
}

ir::ExprId ScenarioWriter::construct(FunctionId With, ir::ExprId From) {
  ir::ExprId Variable = local();
  if (With == NoFunction)
    return load(Variable);
  if (Plan.Start == Scenario::Output) {
    emit(With, Variable);
    return load(Variable);
  }
  if (Plan.Start == Scenario::Filled || Plan.Start == Scenario::Globals) {
    ir::ExprId Object =
        Plan.Start == Scenario::Filled ? load(Variable) : ir::NoExpr;
    if (Program[With]->HasThis)
      emptyContainers(With, Object);
    emit(With, Object);
    return Object;
  }
  if (!Program[With]->isConstructor()) {
    emit(With, {}).Dest = Variable;
    return load(Variable);
  }
  ir::ExprId Object = add({ir::Expr::Field,
                           {},
                           Variable,
                           ir::NoExpr,
                           static_cast<int64_t>(ir::builtin::Value)});
  emit(With, {Object, From});
  return Object;
}

void ScenarioWriter::call(FunctionId F, ir::ExprId Object, ir::ExprId Other) {
  if (F == NoFunction)
    return;
  ir::ExprId Result = local();
  emit(F, {Object, Other}).Dest = Result;
  // What a method returns is its caller's to look after.
  if (Other == ir::NoExpr) {
    ir::Op HandOver{ir::Op::Escape};
    HandOver.Value = load(Result);
    Body.Blocks.front().Ops.push_back(HandOver);
  }
}

ir::Function ScenarioWriter::finish() { return std::move(Body); }

ir::Function writeScenario(const Scenario &Plan, const ir::Program &Program) {
  ScenarioWriter Writer(Plan, Program);
  ir::ExprId Object = Writer.construct(Plan.Constructor);
  switch (Plan.Is) {
  case Scenario::Lifetime:
    break;
  case Scenario::Repeat:
    Writer.call(Plan.Middle, Object);
    [[fallthrough]];
  case Scenario::Method:
    Writer.call(Plan.Middle, Object);
    break;
  case Scenario::Copy:
    Writer.call(Plan.Destructor, Writer.construct(Plan.Middle, Object));
    break;
  case Scenario::Assign: {
    ir::ExprId Source = Writer.construct(Plan.Constructor);
    Writer.call(Plan.Middle, Object, Source);
    Writer.call(Plan.Destructor, Source);
    break;
  }
  }
  Writer.call(Plan.Destructor, Object);
  return Writer.finish();
}

} // namespace cudactx::engine
