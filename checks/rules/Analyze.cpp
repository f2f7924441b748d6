// Runs the engine and the checks, and counts what they could not decide.

#include "contracts/Contracts.h"
#include "rules/Explain.h"
#include "rules/RuntimeStarts.h"
#include "rules/Sharing.h"
#include <set>

using namespace llvm;

namespace cudactx::rules {

static void countCalls(const Engine &E, ir::FunctionId F, Statistics &Stats) {
  ir::Defined<ir::Function> Body = E.Program[F];
  for (const ir::Block &B : Body->Blocks)
    for (const ir::Op &Op : B.Ops) {
      if (Op.Api)
        Stats.ContextCalls += Op.Api->changesOwnership();
      // In Python a call whose target is unknown has no callee.
      else if (Op.Is == ir::Op::Call && (Op.Callee || Body.In->IsPython) &&
               !Op.has(ir::Op::System))
        Stats.MissingBodies +=
            E.Program.findFunction(Body.In, Op.Callee) == ir::NoFunction;
    }
}

static void countFunctions(const CheckContext &C, Statistics &Stats) {
  const Engine &E = C.E;
  for (ir::FunctionId F = 0; F < E.Program.size(); ++F) {
    if (E.scenario(F))
      continue;
    const ir::Function &Body = *E.Program[F];
    const Uncertainty *Why = E.summary(F).WhyGivenUp;
    if (Body.IsBroken || (Why && E.Graph.reachesCuda(F)))
      Stats.GivenUp.push_back(
          {C.place(F, Body.Loc),
           "gave up on " + C.functionName(F) + ": " +
               (Body.IsBroken
                    ? "it has an error, or code that cannot be followed"
                    : "it reached the " + describe(Why->Why))});
    if (E.Graph.reachesCuda(F)) {
      Stats.FunctionsAnalyzed += E.hasSummary(F);
      Stats.FunctionsReused += E.hasSummary(F) && E.Reused.contains(F);
      countCalls(E, F, Stats);
    }
  }
  for (const auto &[Key, Reached] : E.Results.LimitsReached) {
    Stats.ForgotValues |=
        is_contained({Limit::Facts, Limit::Cells}, Limit(Key.second));
    // A scenario has no place of its own.
    const Scenario *Plan = E.scenario(Key.first);
    ir::FunctionId F = Plan ? Plan->firstCall() : Key.first;
    Stats.LimitsReached.push_back(
        {C.place(F, E.Program[F]->Loc),
         C.functionName(Key.first) + " reached the " + describe(Reached->Why)});
  }
}

static void countUnreported(const CheckContext &C, const Selection &Chosen,
                            Statistics &Stats) {
  std::set<std::pair<Check, Place>> Counted;
  for (const Diagnostic &D : Chosen.Diagnostics)
    Counted.emplace(D.Shown.Kind, D.Shown.At);
  auto Count = [&](Check By, const Place &At, bool IsGuess) {
    if (Counted.emplace(By, At).second)
      ++(IsGuess ? Stats.Guessed : Stats.Uncertain);
  };
  for (const auto &[D, Why] : Chosen.Withheld)
    Count(D->check(), D->Result.Shown.At,
          std::holds_alternative<Heuristic>(Why->Why));
  for (const Dismissal &Passed : C.Dismissals)
    if (Passed.Why.isGuess())
      Count(Passed.By, C.site(C.outermost(Passed.Call)).place(),
            /*IsGuess=*/true);
}

static Report::Reliance findReliance(const Engine &E, const Summary &Does) {
  Report::Reliance Result;
  for (const State &Outcome : Does.Outcomes)
    Result.Takes = std::max<unsigned>(
        Result.Takes,
        count_if(Outcome.Owned.CallerEffects, [](const CallerEffect &Effect) {
          return Effect.Is == CallerEffect::Pop ||
                 Effect.Is >= CallerEffect::Destroy;
        }));
  Result.Needs = count_if(Does.Requirements, [&](const Requirement &Use) {
    return Use.Is == Requirement::Current &&
           E.Terms[Use.Subject].Is == Term::EntryStack &&
           !E.Chains[Use.Call].Api->isRuntimeWork();
  });
  return Result;
}

Report analyze(ArrayRef<const ir::Unit *> Units, const Settings &Options,
               const ir::Program::Subset *Only) {
  Engine E(Units, Options.Max, Only);
  E.run(contracts::inferContract, Options.Cache);
  CheckContext C(E, Options);
#define CHECK(Id, ...) C.run(Check::Id, check##Id);
#include "support/Checks.def"
  Selection Chosen = select(C);

  Report Out;
  countFunctions(C, Out.Stats);
  countUnreported(C, Chosen, Out.Stats);
  Out.Stats.EscapedHandles =
      count_if(C.Contexts.All,
               [](const ContextLifetime &L) { return L.Escape.has_value(); });
  if (Options.Explain)
    Out.Explanation = explain(C, Chosen, *Options.Explain);
  Out.Diagnostics = std::move(Chosen.Diagnostics);
  for (const DiagnosticBuilder *D : make_first_range(Chosen.Withheld))
    Out.Withheld.emplace_back(D->check(), D->Result.Shown.At);
  for (ir::FunctionId F : E.Graph.order())
    Out.OnCaller[E.Program[F]->Id] = findReliance(E, E.summary(F));
  for (const Issue<NullEnd> &End : C.issues<NullEnd>())
    ++Out.OnCaller[E.Program[End.In]->Id].NullEnds;
  for (ChainId Push : make_second_range(E.Results.PoppedOutOfOrder))
    Out.PoppedOutOfOrder.push_back(C.site(Push));
  Out.Contexts = C.Contexts.All;
  for (auto [Lifetime, Start] : zip_equal(Out.Contexts, C.Contexts.Starts))
    if (!Lifetime.IsPrimary && !Out.Diagnostics.empty())
      checkSharing(C, Start, Lifetime);
  if (Options.WantsMap)
    Out.RuntimeStarts = findRuntimeStarts(C);
  return Out;
}

std::vector<ir::Symbol> prune(MutableArrayRef<ir::Unit> Units) {
  std::vector<const ir::Unit *> Linked;
  for (const ir::Unit &U : Units)
    Linked.push_back(&U);
  DenseSet<ir::Symbol> Needed;
  std::set<ir::Symbol> Reaching;
  {
    ir::Program Program(Linked);
    model::CallGraph Graph(Program, {});
    for (ir::FunctionId F : Graph.order()) {
      Needed.insert(Program[F]->Id);
      if (Graph.reachesCuda(F))
        Reaching.insert(Program[F]->Id);
    }
  }
  std::vector<ir::Symbol> Slots;
  for (ir::Unit &U : Units) {
    erase_if(U.Functions,
             [&](const ir::Function &F) { return !Needed.contains(F.Id); });
    for (const ir::Binding &B : U.Bindings)
      if (B.Api || Reaching.count(B.Target))
        Slots.push_back(B.Slot);
  }
  Reaching.insert(Slots.begin(), Slots.end());
  return {Reaching.begin(), Reaching.end()};
}

} // namespace cudactx::rules
