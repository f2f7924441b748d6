// Summarises a program's functions, callees first, and gathers the evidence.

#include "engine/Engine.h"
#include "engine/Balance.h"
#include "engine/Interpreter.h"

using namespace llvm;

namespace cudactx::engine {

using ir::FunctionId;

const Scenario *Engine::scenario(FunctionId F) const {
  auto It = Scenarios.find(F);
  return It == Scenarios.end() ? nullptr : &It->second;
}

bool Engine::isTrampoline(FunctionId F) const {
  return any_of(Summaries[F].Callers,
                [](Summary::Caller C) { return C.Call->Api.has_value(); });
}

const Flow &Engine::flow(FunctionId F) {
  std::unique_ptr<Flow> &Known = Flows[F];
  if (!Known)
    Known = std::make_unique<Flow>(Program[F], Graph);
  return *Known;
}

/// Main finds the globals as their definitions leave them.
static void initializeGlobals(Engine &E, State &S) {
  for (const auto &[Key, Global] : E.Program.globals()) {
    FunctionId Initializer =
        E.Program.findFunction(Global.In, Global->Initializer);
    if (!Global->Function && Initializer != ir::NoFunction) {
      S.Past.SawUnknownCall |= E.Graph.reachesCuda(Initializer);
      S.Past.MayHaveContext = S.Past.SawUnknownCall;
      continue;
    }
    if (!Global->InitialValue || !E.Graph.isRead(Key))
      continue;
    TermId Address = E.Terms.numbered(Term::Global, Key);
    if (*Global->InitialValue == 0)
      S.Store.store(E.Terms.field(Address, ir::builtin::Contents), NullTerm);
    else
      S.Store.store(Address, E.Terms.constant(*Global->InitialValue));
  }
}

void Engine::summarize(FunctionId F) {
  Summary &Result = Summaries[F];
  const ir::Function &Body = *Program[F];
  if (Body.IsBroken || Body.Blocks.empty()) {
    Result.Is = Summary::GivenUp;
    return;
  }
  FunctionAnalysis R(*this, F);
  States Entry(1);
  State &S = Entry.front();
  S.Owned.Base = R.StartsEmpty ? NullTerm : Terms.numbered(Term::EntryStack, 0);
  if (R.IsMain)
    initializeGlobals(*this, S);
  for (size_t I = 0; I < Body.Parameters.size(); ++I)
    S.Store.store(Terms.local(F, I), Terms.numbered(Term::Parameter, I));

  Interpreter Machine(R, F);
  Result.ResultCell = Machine.resultCell();
  States Exits = Machine.run(std::move(Entry));
  bool Finished = R.spend(0);
  if (Finished)
    balanceExits(R, std::move(Exits));
  Result.Is = Finished ? Summary::Complete : Summary::GivenUp;
  for (TermId Parameter : R.Paths.forgotten())
    addUnique(Result.Escapes, Parameter);
  Result.IsPartial |= R.Paths.droppedAnyPath();
  if (Graph.reachesCuda(F) && !scenario(F) &&
      (!Finished || R.Paths.droppedPaths()))
    Seen.Incomplete[F] = Finished ? "only some of its paths were followed"
                                  : "it takes too many steps";
  Flows.erase(F);
}

void Engine::run() {
  for (FunctionId F : Graph.order())
    summarize(F);
  for (const Scenario &Plan : planScenarios(*this)) {
    FunctionId Member =
        Plan.Constructor == ir::NoFunction ? Plan.Middle : Plan.Constructor;
    FunctionId F =
        Program.synthesize(Program[Member].In, writeScenario(Plan, Program));
    Summaries.emplace_back();
    Scenarios[F] = Plan;
    summarize(F);
  }
}

} // namespace cudactx::engine
