// Lowers partials, threads, processes and pools.

#include "python/lower/FunctionLowering.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cudactx::python {

ExprId FunctionLowering::fork(const Call &C) {
  // The engine knows it by the name that it has in C.
  Call Fork = C;
  Fork.Name = "fork";
  ir::Op Op{ir::Op::Call, ir::Op::System};
  Op.Callee = ir::deriveSymbol(ir::NoSymbol, "fork");
  return emitCall(std::move(Op), Fork, /*HasResult=*/true);
}

/// A child that is spawned starts afresh, so it is no part of this program.
void FunctionLowering::start(Model Is, StringRef Method, Call C,
                             function_ref<void(const Call &)> Run) {
  if (Is < Model::Process) {
    C.Is = ir::Op::Spawn;
    return Run(C);
  }
  if (Method.empty() ? Unit.File.has(SetsSpawn) : Method != "fork")
    return;
  when(B.isZero(fork(C)), [&] {
    SaveAndRestore Child(Regions, {});
    C.Flags |= ir::Op::Terminates;
    Run(C);
    emitCall({ir::Op::Call, ir::Op::System | ir::Op::NoReturn}, C, false);
  });
}

/// The task is a tuple of its arguments, which also holds the function.
ExprId FunctionLowering::makeTask(Model Is, const Call &C) {
  const Values &May = meaningOf(C.Syntax).May;
  if (May.empty() || May[0].Is != Value::Made || !matters(May[0]))
    return callUnknown({{Value::Harmless}}, C);
  Object &Task = May[0].object();
  if (isPool(Is)) {
    // This pool forks its workers at once, and an executor when it gets work.
    if (Is == Model::ProcessPool)
      start(Is, Task.StartMethod, C, [&](Call Inner) {
        Inner.Receiver = {};
        Inner.Args.clear();
        Inner.IsOpen = true;
        for (Value Target : Task.Target.Holds)
          when(Unknown, [&] { invoke(ArrayRef(Target), Inner); });
      });
    return Unknown;
  }
  SmallVector<ExprId> Passed;
  ExprId Callee = Unknown;
  for (auto [Position, Given] : enumerate(C.Args)) {
    StringRef Keyword = taskKeyword(Is, Position, Given.Keyword);
    if (Keyword == "target")
      Callee = Given.Expr;
    else if (Keyword == "args")
      for (size_t I = 0; I < countParts(Given.May); ++I)
        Passed.push_back(itemOf(Given.Expr, I));
    else if (Is == Model::Partial && Keyword.empty())
      Passed.push_back(Given.Expr);
    else
      escape(Given.Expr, Given.May);
  }
  B.Here = C.Loc;
  ExprId Made = makeTuple(Passed, /*HasSize=*/false);
  B.assign(Made, ir::builtin::Self, Callee);
  if (Is == Model::StartThread)
    start(Is, "", {C.Syntax, C.Loc, C.Name, {Made}},
          [&](const Call &Inner) { runTask(Task, Inner); });
  return Made;
}

ExprId FunctionLowering::runTask(Object &Task, const Call &C) {
  constexpr unsigned DeepestTask = 6;
  SaveAndRestore Nested(Depth, Depth + 1);
  if (Depth > DeepestTask)
    return Unknown;
  Call Inner = C;
  Inner.IsOpen = true;
  Inner.Receiver = {B.load(C.Receiver.Expr, ir::builtin::Self)};
  Inner.Args.clear();
  for (auto [Position, Part] : enumerate(Task.Parts))
    Inner.Args.push_back({itemOf(C.Receiver.Expr, Position), Part.Holds});
  append_range(Inner.Args, C.Args);
  return invoke(Task.Target.Holds, Inner);
}

/// Flask's own server has a thread for each request, unless it is told not to.
static bool startsThreads(const Node &Run) {
  return all_of(Run.all(Field::Keywords), [](const Node &Keyword) {
    return !Keyword.Text.empty() && Keyword.Text != "processes" &&
           (Keyword.Text != "threaded" || Keyword[Field::Value].Number);
  });
}

/// Returns whether the call starts a thread or a process, or gives a pool work.
bool FunctionLowering::callConcurrently(const Call &C) {
  const Node &Callee = C.Syntax[Field::Func];
  if (Callee.Is != Kind::Attribute ||
      any_of(meaningOf(Callee).May, std::mem_fn(&Value::isFunction)))
    return false;
  bool IsKnown = false;
  for (Value Receiver : C.Receiver.May) {
    if (Receiver.Is == Value::Instance || Receiver.Is == Value::Super) {
      Value Self{Value::Instance, Receiver.Subject};
      Model Is = P.baseModelOf(Receiver.scope());
      if (Callee.Text != "start" || Is == Model::Inert || !matters(Self))
        continue;
      start(Is, "", C,
            [&](const Call &Inner) { invokeMethod(Self, "run", Inner); });
      IsKnown = true;
    }
    if (Receiver.Is != Value::Made || !matters(Receiver))
      continue;
    Object &Task = Receiver.object();
    if (Task.Is == Model::Server) {
      if (Callee.Text == "run" && startsThreads(C.Syntax))
        for (Value Route : Task.Target.Holds)
          start(Model::Thread, "", {C.Syntax, C.Loc, C.Name}, [&](Call Inner) {
            Inner.IsOpen = true;
            invoke(ArrayRef(Route), Inner);
          });
      IsKnown = true;
    } else if (Callee.Text == "start" && !isPool(Task.Is)) {
      start(Task.Is, Task.StartMethod, C,
            [&](const Call &Inner) { runTask(Task, Inner); });
      IsKnown = true;
    } else if (isPool(Task.Is) && runsTask(Callee.Text) && !C.Args.empty()) {
      Call Work = forward(C);
      Work.IsOpen = true;
      if (Callee.Text != "submit")
        Work.Args.clear();
      // What an initialiser has made current lasts from task to task.
      if (Task.Is != Model::ProcessPool &&
          (Task.Is != Model::ThreadPool || !Task.HasInitializer))
        start(Task.Is, Task.StartMethod, Work,
              [&](const Call &Inner) { invoke(C.Args.front().May, Inner); });
      IsKnown = true;
    }
  }
  return IsKnown;
}

} // namespace cudactx::python
