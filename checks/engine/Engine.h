// Summarises a program's functions, callees first, and gathers their issues.

#ifndef CUDACTX_ENGINE_ENGINE_H
#define CUDACTX_ENGINE_ENGINE_H

#include "engine/AnalysisResults.h"
#include "engine/Flow.h"
#include "engine/Reachability.h"
#include "engine/Scenario.h"
#include "engine/Summary.h"
#include "engine/SummaryCache.h"
#include "engine/SummaryCodec.h"
#include "model/EntryModel.h"
#include <memory>

namespace cudactx::engine {

class FunctionAnalysis;

/// Decides which of a function's exits are at fault, and makes the outcomes of
/// its summary from what is left. The engine itself only follows paths.
using ContractInference = llvm::function_ref<void(FunctionAnalysis &, States)>;

class Engine {
public:
  Engine(llvm::ArrayRef<const ir::Unit *> Units, const model::Limits &Max,
         const ir::Program::Subset *Only = nullptr)
      : Max(Max), Program(Units, Only), Graph(Program, Max),
        Entries(Program, Graph), Terms(Max.TermDepth), Tracer(Terms),
        Summaries(Program.size()) {}

  /// Takes from \p Known, if it is given, the functions that have not changed.
  void run(ContractInference InferContract, SummaryCache *Known = nullptr);

  Summary &summary(ir::FunctionId F) { return Summaries[F]; }
  const Summary &summary(ir::FunctionId F) const { return Summaries[F]; }
  /// Whether the function was analysed and can stand in for its body.
  bool hasSummary(ir::FunctionId F) const {
    return F != ir::NoFunction && Summaries[F].Is == Summary::Complete;
  }
  /// What the function stands for, if it is one that the engine made up.
  const Scenario *scenario(ir::FunctionId F) const;
  /// Whether the function is a loader's stand-in for a CUDA function.
  bool isTrampoline(ir::FunctionId F) const;
  const Flow &flow(ir::FunctionId F);
  /// Counts a limit for --stats, as one that \p F has reached.
  const Uncertainty *reach(ir::FunctionId F, const Uncertainty &Reached);

  const model::Limits Max;
  ir::Program Program;
  model::CallGraph Graph;
  model::EntryModel Entries;
  model::UncertaintyTable Uncertainties;
  CallChainTable Chains;
  TermTable Terms;
  Reachability Tracer;
  AnalysisResults Results;
  /// The functions whose analysis came from the cache.
  llvm::DenseSet<ir::FunctionId> Reused;

private:
  struct Caching {
    Caching(Engine &E, SummaryCache &Entries)
        : Entries(Entries), Keys(E), Codec(E, Keys) {}

    SummaryCache &Entries;
    SummaryKeys Keys;
    SummaryCodec Codec;
  };

  void analyze(ir::FunctionId F, ContractInference InferContract,
               FunctionResults &Found);
  void analyzeUnlessCached(ir::FunctionId F, ContractInference InferContract,
                           FunctionResults &Found);
  void commit(FunctionResults &&Found);
  void summarize(ir::FunctionId F, ContractInference InferContract);
  void noteGivenUp(ir::FunctionId F);

  std::optional<Caching> Cache;
  std::deque<Summary> Summaries;
  llvm::DenseMap<ir::FunctionId, Scenario> Scenarios;
  llvm::DenseMap<ir::FunctionId, std::unique_ptr<Flow>> Flows;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_ENGINE_H
