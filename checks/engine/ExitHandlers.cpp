// Runs the destructors of statics and the atexit handlers after main.
//
// The main thread's thread-locals go first, and then the rest, each in the
// reverse order of registration. The driver registers its own handler when it
// starts. Calls that come after that one do nothing, so they are not run.

#include "engine/Interpreter.h"

using namespace llvm;

namespace cudactx::engine {

using ir::FunctionId;
using ir::NoFunction;

void ExitHandlers::add(ExitHandler New) {
  New.IsInTime |= DriverStarted;
  New.MayBeInTime |= DriverStarted || DriverMayHaveStarted;
  addUnique(List, New);
}

void ExitHandlers::append(const ExitHandlers &Callee) {
  for (const ExitHandler &Theirs : Callee.List)
    add(Theirs);
  DriverStarted |= Callee.DriverStarted;
  DriverMayHaveStarted |= Callee.DriverMayHaveStarted;
}

void ExitHandlers::merge(const ExitHandlers &Other) {
  for (ExitHandler &Mine : List) {
    const ExitHandler *Theirs = find(Other.List, Mine);
    bool IsShared = Theirs != Other.List.end();
    Mine.IsPartial |= !IsShared || Theirs->IsPartial;
    Mine.IsInTime &= !IsShared || Theirs->IsInTime;
    Mine.MayBeInTime |= IsShared && Theirs->MayBeInTime;
  }
  for (ExitHandler Theirs : Other.List) {
    Theirs.IsPartial = true;
    addUnique(List, Theirs);
  }
  DriverMayHaveStarted |=
      Other.DriverMayHaveStarted || DriverStarted != Other.DriverStarted;
  DriverStarted &= Other.DriverStarted;
}

/// The handler that destroys the variable, if that has to do with CUDA.
static std::optional<ExitHandler> destructorOf(const Engine &E, ir::Symbol Key,
                                               ir::Defined<ir::Global> Global) {
  FunctionId F = E.Program.findFunction(Global.In, Global->Finalizer);
  if (F == NoFunction || !E.Graph.reachesCuda(F))
    return std::nullopt;
  return ExitHandler{F, NoChain, Key, Global->IsThreadLocal};
}

static bool startsDriver(const Engine &E, ir::Defined<ir::Global> Global) {
  FunctionId F = E.Program.findFunction(Global.In, Global->Initializer);
  return !Global->IsThreadLocal && E.hasSummary(F) &&
         any_of(E.summary(F).Outcomes,
                [](const State &Outcome) {
                  return Outcome.AtExit.DriverStarted;
                }) &&
         all_of(E.summary(F).Outcomes, [](const State &Outcome) {
           return Outcome.AtExit.DriverStarted ||
                  Outcome.Leaves != Exit::Return;
         });
}

ExitHandlers handlersBeforeMain(const Engine &E, FunctionId Main) {
  std::vector<std::pair<ir::Symbol, ir::Defined<ir::Global>>> Globals;
  for (const auto &[Key, Global] : E.Program.globals())
    if (!Global->Function &&
        E.Program.mayBeLinked(E.Program[Main].In, Global.In) &&
        (destructorOf(E, Key, Global) || startsDriver(E, Global)))
      Globals.emplace_back(Key, Global);
  // The order of construction is known only within a file.
  bool IsOrdered = all_equal(map_range(Globals, [](const auto &Entry) {
    return std::pair(Entry.second.In, Entry.second->Loc.File);
  }));
  llvm::sort(Globals, [](const auto &A, const auto &B) {
    return std::pair(A.second->Loc.Offset, A.first) <
           std::pair(B.second->Loc.Offset, B.first);
  });

  ExitHandlers Registered;
  Registered.DriverMayHaveStarted =
      any_of(make_second_range(E.Program.globals()), [&](const auto &Global) {
        FunctionId F = E.Program.findFunction(Global.In, Global->Initializer);
        return !Global->Function && F != NoFunction && E.Graph.reachesCuda(F);
      });
  for (const auto &[Key, Global] : Globals) {
    Registered.DriverStarted |= startsDriver(E, Global);
    if (std::optional<ExitHandler> Handler = destructorOf(E, Key, Global);
        Handler && (IsOrdered || Handler->IsThreadLocal))
      Registered.add(*Handler);
  }
  return Registered;
}

void Interpreter::registerAtExit(const ir::Op &Op, TermId Target, State &S) {
  const Term &T = Terms[Target];
  ir::Defined<ir::Global> Static;
  if (T.Is == Term::Global)
    Static = R.E.Program.globals().lookup(T.Number);
  if (!Static) {
    FunctionId F = T.Is == Term::Function
                       ? T.Number
                       : R.E.Program.findFunction(Body.In, Op.Callee);
    S.AtExit.add({F, R.Chains.get(Op, Id, /*Round=*/0)});
  } else if (auto Handler = destructorOf(R.E, T.Number, Static)) {
    S.AtExit.add(*Handler);
  }
}

/// A summary does not tell what its function has done before it calls exit(),
/// so that counts only where it is interpreted.
void Interpreter::noteProcessExit(const State &S) {
  if (R.IsExiting || S.AtExit.List.empty())
    return;
  bool Returns = S.Leaves == Exit::Return && !Caller;
  const ir::Op *Last = R.Chains[S.Trace.Thrown].Op;
  bool CallsExit = S.Leaves == Exit::EndProcess && Last &&
                   Last->has(ir::Op::System) && Last->Name == "exit";
  // Most exits answer a failure, and come before anything has ended.
  if ((!Returns && !CallsExit) || (S.Trace.Failure && S.Invalidated.empty()))
    return;
  if (R.ProcessExits.size() < R.Max.Paths)
    R.ProcessExits.push_back(S);
  else
    R.reach(Limit::Paths);
}

/// The finalizer of a container or a shared_ptr takes for granted that there is
/// something to destroy.
static bool mayOwnNothing(ir::Symbol Variable, const State &S,
                          TermTable &Terms) {
  TermId Object = Terms.numbered(Term::Global, Variable);
  if (TermId Size = S.Store.find(Terms.field(Object, ir::builtin::Size)))
    return !S.rangeOf(Size, Terms).NonZero;
  TermId Block = S.Store.find(Terms.field(Object, ir::builtin::ControlBlock));
  return Block && S.Store.find(Terms.field(Block, ir::builtin::UseCount)) !=
                      Terms.constant(1);
}

void Interpreter::runExitHandler(const ExitHandler &Handler, States &Paths) {
  if (Handler.Function == NoFunction)
    return Paths.clear();
  const ir::Op Implicit{ir::Op::Call};
  for (State &S : std::exchange(Paths, {})) {
    if (Handler.Variable && mayOwnNothing(Handler.Variable, S, Terms)) {
      Paths.push_back(std::move(S));
      continue;
    }
    // A static that was never constructed has nothing in it, but a function
    // may be registered on just those paths that leave it something to do.
    if (Handler.IsPartial && Handler.Call)
      S.Past.Unknown.add(R.uncertainty(Cause::LossyMerge, Aspect::Paths));
    // Code out of sight can reach a global, and may have cleared it.
    S.Past.Unknown.add(S.Past.Unknown.find(Aspect::FinalRelease),
                       Aspect::Subject);
    callFunction({Implicit, Handler.Call}, Handler.Function, std::move(S),
                 Paths);
  }
  erase_if(Paths, [](const State &S) { return S.Leaves != Exit::Return; });
  // Handlers that fork the path must not multiply the work without bound.
  if (Paths.size() > R.Max.SimilarPaths) {
    R.reach(Limit::SimilarPaths);
    llvm::sort(Paths, [](const State &A, const State &B) {
      return A.Trace.FailureCount < B.Trace.FailureCount;
    });
    Paths.truncate(R.Max.SimilarPaths);
  }
}

void Interpreter::runExitHandlers() {
  if (R.WhyGivenUp || R.WhyPathsDropped)
    return;
  R.IsExiting = true;
  for (const State &End : R.ProcessExits) {
    States Paths{End};
    Paths.front().Leaves = Exit::Return;
    Paths.front().Trace.Thrown = NoChain;
    for (bool IsThreadLocal : {true, false})
      for (const ExitHandler &Handler : reverse(End.AtExit.List))
        if (Handler.IsThreadLocal == IsThreadLocal &&
            (IsThreadLocal || Handler.IsInTime) && !R.WhyGivenUp)
          runExitHandler(Handler, Paths);
  }
  // What main itself does has been followed in full.
  R.WhyGivenUp = R.WhyPathsDropped = nullptr;
  R.IsExiting = false;
}

} // namespace cudactx::engine
