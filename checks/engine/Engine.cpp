// Summarises a program's functions, callees first, and gathers their issues.

#include "engine/Engine.h"
#include "engine/Interpreter.h"

using namespace llvm;

namespace cudactx::engine {

using ir::FunctionId;

const Scenario *Engine::scenario(FunctionId F) const {
  auto It = Scenarios.find(F);
  return It == Scenarios.end() ? nullptr : &It->second;
}

bool Engine::isTrampoline(FunctionId F) const {
  return any_of(Entries.callers(F), [](const model::EntryModel::Call &C) {
    return C.Op->namesCuda();
  });
}

const Flow &Engine::flow(FunctionId F) {
  std::unique_ptr<Flow> &Known = Flows[F];
  if (!Known)
    Known = std::make_unique<Flow>(Program[F], Graph);
  return *Known;
}

const Uncertainty *Engine::reach(FunctionId F, const Uncertainty &Reached) {
  const Uncertainty *Why = Uncertainties.get(Reached);
  auto Which = static_cast<unsigned>(std::get<Limit>(Reached.Why));
  Results.LimitsReached.insert({{F, Which}, Why});
  return Why;
}

/// Main finds the globals as their definitions leave them.
static void initializeGlobals(Engine &E, FunctionId Main, State &S) {
  for (const auto &[Key, Global] : E.Program.globals()) {
    if (!E.Program.mayBeLinked(E.Program[Main].In, Global.In))
      continue;
    FunctionId Initializer =
        E.Program.findFunction(Global.In, Global->Initializer);
    if (!Global->Function && Initializer != ir::NoFunction) {
      if (E.Graph.reachesCuda(Initializer))
        S.Past.Unknown.add(E.Uncertainties.get(
            {Cause::StaticInitializer,
             Aspect::Current | Aspect::References | Aspect::Device, Initializer,
             &E.Program[Initializer]->Loc}));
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

static void analyzeOnce(FunctionAnalysis &R, ContractInference InferContract) {
  States Entry(1);
  State &S = Entry.front();
  S.Owned.Base = R.IsMain ? NullTerm : R.Terms.numbered(Term::EntryStack, 0);
  if (R.IsMain) {
    initializeGlobals(R.E, R.Id, S);
    S.AtExit = handlersBeforeMain(R.E, R.Id);
  }
  for (size_t I = 0; I < R.Body.Parameters.size(); ++I)
    S.Store.store(R.Terms.local(R.Id, I), R.Terms.numbered(Term::Parameter, I));

  Interpreter Machine(R, R.Id);
  R.Result.ResultCell = Machine.resultCell();
  States Exits = Machine.run(std::move(Entry));
  if (!R.WhyGivenUp)
    InferContract(R, std::move(Exits));
  Machine.runExitHandlers();
}

/// Whatever the function calls or stores may have been missed.
void Engine::noteGivenUp(FunctionId F) {
  ir::Defined<ir::Function> Body = Program[F];
  const Uncertainty *Why = Summaries[F].WhyGivenUp;
  if (const Scenario *Plan = scenario(F)) {
    for (FunctionId Member :
         {Plan->Constructor, Plan->Middle, Plan->Destructor})
      if (Member != ir::NoFunction)
        Entries.addUnknownCaller(Member, Why);
    return;
  }
  for (FunctionId Callee : Graph.callees(F))
    Entries.addUnknownCaller(Callee, Why);
  for (auto [Index, Block] : enumerate(Body->Blocks))
    for (const ir::Op &Op : Block.Ops)
      if (FunctionId Callee = Program.findFunction(Body.In, Op.Callee);
          Op.Is == ir::Op::Call && Callee != ir::NoFunction)
        Entries.addCall(Callee, {F, &Op, flow(F).loopOf(Index) != ir::NoBlock});
  for (const ir::Expr &E : Body->Exprs)
    if (E.Is == ir::Expr::Field && Graph.isContextField(E.Value))
      Results.Holders[E.Value].Unknown = true;
    else if (E.Is == ir::Expr::Global && Graph.reachesCuda(F))
      Results.Holders[Program.globalKey(Body.In, E.Value)].Unknown = true;
}

/// Paths are merged freely at first. If that may have invented one that
/// matters, the function is analysed again with the deciding values kept apart.
/// Failing that, the paths that test those values count as uncertain.
void Engine::analyze(FunctionId F, ContractInference InferContract,
                     FunctionResults &Found) {
  Refinement Refined, LastResort;
  for (size_t Round = 0; Round <= Max.Reanalyses; ++Round) {
    FunctionAnalysis R(*this, F, Refined, Found);
    analyzeOnce(R, InferContract);
    if (Round && R.WhyGivenUp)
      break;
    if (R.WhyGivenUp || !R.dependsOnPaths() || !R.Merges.refine(Refined))
      return R.commit();
    if (!Round)
      LastResort.Distrusted = R.Merges.decisive();
    // The next round would cost at least as much as this one.
    size_t Left =
        Round ? Refined.MaxEffort - R.Paths.effort() : Max.ReanalysisEffort;
    if (R.WhyPathsDropped || R.Paths.effort() > Left)
      break;
    Refined.MaxEffort = Left;
  }
  FunctionAnalysis R(*this, F, LastResort, Found);
  analyzeOnce(R, InferContract);
  R.commit();
}

void Engine::analyzeUnlessCached(FunctionId F, ContractInference InferContract,
                                 FunctionResults &Found) {
  // Main also depends on every global, and on what runs at exit.
  if (!Cache || Entries.isMain(F))
    return analyze(F, InferContract, Found);
  uint64_t Key = Cache->Keys.keyOf(F);
  if (const std::string *Entry = Cache->Entries.find(Key);
      Entry && Cache->Codec.decode(F, *Entry, Found)) {
    Reused.insert(F);
    return;
  }
  size_t Listed = Chains.withEffect().size();
  analyze(F, InferContract, Found);
  if (std::optional<std::string> Entry =
          Cache->Codec.encode(F, Found, Chains.withEffect().drop_front(Listed)))
    Cache->Entries.insert(Key, std::move(*Entry));
}

void Engine::commit(FunctionResults &&Found) {
  for (const auto &[Callee, From] : Found.Calls)
    Entries.addCall(Callee.first, {From.first, Callee.second, From.second});
  for (const auto &[Callee, Why] : Found.MissedCallees)
    Entries.addUnknownCaller(Callee, Why);
  for (FunctionId F : Found.Repeated)
    Entries.addRepetition(F);
  Results.merge(std::move(Found));
}

void Engine::summarize(FunctionId F, ContractInference InferContract) {
  const ir::Function &Body = *Program[F];
  if (Body.IsBroken || Body.Blocks.empty()) {
    Summaries[F] = {Summary::GivenUp,
                    Uncertainties.get(
                        {Cause::BrokenFunction, Aspect::Paths, F, &Body.Loc})};
    return;
  }
  FunctionResults Found;
  analyzeUnlessCached(F, InferContract, Found);
  commit(std::move(Found));
  if (Summaries[F].Is == Summary::GivenUp)
    noteGivenUp(F);
  Flows.erase(F);
}

void Engine::run(ContractInference InferContract, SummaryCache *Known) {
  if (Known)
    Cache.emplace(*this, *Known);
  // Main comes last, since it ends by running the destructors of statics.
  for (bool IsMain : {false, true})
    for (FunctionId F : Graph.order())
      if (Entries.isMain(F) == IsMain)
        summarize(F, InferContract);
  for (const Scenario &Plan : planScenarios(*this)) {
    FunctionId F = Program.synthesize(Program[Plan.firstCall()].In,
                                      writeScenario(Plan, Program));
    Summaries.emplace_back();
    Scenarios[F] = Plan;
    summarize(F, InferContract);
  }
  Cache.reset();
  Entries.solve();
}

} // namespace cudactx::engine
