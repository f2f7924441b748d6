// Summarises a program's functions, callees first, and gathers the evidence.

#ifndef CUDACTX_ENGINE_ENGINE_H
#define CUDACTX_ENGINE_ENGINE_H

#include "engine/AnalysisResults.h"
#include "engine/CallGraph.h"
#include "engine/Flow.h"
#include "engine/Reachability.h"
#include "engine/Scenario.h"
#include "engine/Summary.h"
#include <memory>

namespace cudactx::engine {

class Engine {
public:
  explicit Engine(llvm::ArrayRef<const ir::Unit *> Units)
      : Program(Units), Graph(Program), Tracer(Terms),
        Summaries(Program.size()) {}

  void run();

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

  ir::Program Program;
  CallGraph Graph;
  CallChainTable Chains;
  TermTable Terms;
  Reachability Tracer;
  AnalysisResults Seen;

private:
  void summarize(ir::FunctionId F);

  std::deque<Summary> Summaries;
  llvm::DenseMap<ir::FunctionId, Scenario> Scenarios;
  llvm::DenseMap<ir::FunctionId, std::unique_ptr<Flow>> Flows;
};

} // namespace cudactx::engine

#endif // CUDACTX_ENGINE_ENGINE_H
