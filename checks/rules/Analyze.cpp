// Runs the engine and the rules, and settles on one warning for each fault.

#include "rules/CheckContext.h"
#include <set>

using namespace llvm;
using namespace cudactx::engine;

namespace cudactx::rules {

static std::vector<Diagnostic> selectFaults(CheckContext &Q) {
  // Of several tellings of a fault, the first without a failed call is kept.
  std::vector<DiagnosticBuilder *> Wanted;
  for (bool NeedsFailure : {false, true})
    for (DiagnosticBuilder &D : Q.Builders) {
      const Finding &Shown = D.Result.Shown;
      auto Kind = static_cast<size_t>(Shown.Kind);
      if (Shown.NeedsFailure == NeedsFailure && Shown.At.Line &&
          Q.Opts.Enabled[Kind] &&
          !(NeedsFailure && Q.Opts.IgnoreErrorPaths[Kind]))
        Wanted.push_back(&D);
    }

  std::set<std::pair<Check, Place>> Warned, Taken;
  std::set<std::pair<Check, const void *>> Roots;
  for (const DiagnosticBuilder *D : Wanted)
    Warned.emplace(D->Result.Shown.Kind, D->Result.Shown.At);
  auto Yields = [&](const DiagnosticBuilder &D) {
    if (D.YieldsToCallee)
      for (ChainId Link = Q.Chains[D.Shown].Inner; Link;
           Link = Q.Chains[Link].Inner)
        if (Place At = Q.site(Link).place();
            !(At == D.Result.Shown.At) &&
            Warned.count({D.Result.Shown.Kind, At}))
          return true;
    return any_of(D.Rivals, [&](auto &Rival) { return Warned.count(Rival); });
  };

  std::vector<Diagnostic> Diagnostics;
  for (DiagnosticBuilder *D : Wanted) {
    const Finding &Shown = D->Result.Shown;
    if (!Yields(*D) &&
        (!D->Root || Roots.emplace(Shown.Kind, D->Root).second) &&
        Taken.emplace(Shown.Kind, Shown.At).second)
      Diagnostics.push_back(D->Result);
  }
  llvm::sort(Diagnostics, [](const Diagnostic &A, const Diagnostic &B) {
    return std::tie(A.Shown.At, A.Shown.Kind) <
           std::tie(B.Shown.At, B.Shown.Kind);
  });
  return Diagnostics;
}

static void countCalls(const Engine &E, ir::FunctionId F, Statistics &Stats) {
  ir::Defined<ir::Function> Body = E.Program[F];
  for (const ir::Block &B : Body->Blocks)
    for (const ir::Op &Op : B.Ops) {
      if (Op.Api)
        Stats.ContextCalls += Op.Api->Does >= api::Effect::Create &&
                              Op.Api->Does <= api::Effect::GreenDestroy &&
                              Op.Api->Does != api::Effect::GetCurrent;
      else if (Op.Is == ir::Op::Call && Op.Callee && !Op.has(ir::Op::System))
        Stats.MissingBodies +=
            E.Program.findFunction(Body.In, Op.Callee) == ir::NoFunction;
    }
}

static Statistics gatherStatistics(const CheckContext &Q) {
  Statistics Stats;
  for (ir::FunctionId F = 0; F < Q.E.Program.size(); ++F) {
    ir::Defined<ir::Function> Body = Q.E.Program[F];
    const char *Reason =
        Body->IsBroken ? "it has an error, or code that cannot be followed"
                       : Q.E.Seen.Incomplete.lookup(F);
    if (Reason)
      Stats.GivenUp.push_back(
          {Site{Body.In}.placeOf(Body->Loc),
           "gave up on " + Q.functionName(F) + ": " + Reason});
    if (Q.E.Graph.reachesCuda(F) && !Q.E.scenario(F)) {
      Stats.FunctionsAnalyzed += Q.E.hasSummary(F);
      countCalls(Q.E, F, Stats);
    }
  }
  Stats.EscapedHandles = count_if(
      Q.Lives, [](const ContextLifetime &Life) { return Life.Escapes; });
  return Stats;
}

Report analyze(ArrayRef<const ir::Unit *> Units, const Options &Opts) {
  Engine E(Units);
  E.run();
  CheckContext Q(E, Opts);
  for (auto Rule : {traceLives, checkTeardown, checkDestroyRights, checkMixing,
                    checkLeaks, checkReleases, checkStack, checkEmptyStacks,
                    checkResources, checkShutdown})
    Rule(Q);
  Statistics Stats = gatherStatistics(Q);
  return {selectFaults(Q), std::move(Q.Lives), std::move(Stats)};
}

std::vector<ir::Symbol> prune(MutableArrayRef<ir::Unit> Units) {
  std::vector<const ir::Unit *> Linked;
  for (const ir::Unit &U : Units)
    Linked.push_back(&U);
  DenseSet<ir::Symbol> Needed;
  std::set<ir::Symbol> Reaching;
  {
    ir::Program Program(Linked);
    CallGraph Graph(Program);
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
