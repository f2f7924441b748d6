cudactx_library(cudactxEngine
  Balance.cpp
  CallGraph.cpp
  Comparison.cpp
  CudaCall.cpp
  Driver.cpp
  Engine.cpp
  CallChain.cpp
  AnalysisResults.cpp
  Facts.cpp
  Flow.cpp
  Interpreter.cpp
  Memory.cpp
  Names.cpp
  Operations.cpp
  Print.cpp
  Reachability.cpp
  FunctionAnalysis.cpp
  Scenario.cpp
  ScenarioWriter.cpp
  State.cpp
  Merger.cpp
  Substitution.cpp
  SummaryCall.cpp
  Term.cpp
  OpaqueCall.cpp
  Requirements.cpp
  LINK cudactxIR cudactxApi
  PRECOMPILE
    <llvm/ADT/DenseMap.h> <llvm/ADT/DenseSet.h> <llvm/ADT/MapVector.h>
    <llvm/ADT/STLExtras.h> <llvm/ADT/SmallBitVector.h> <llvm/ADT/StringRef.h>
    <deque> <map> <memory> <string> <vector>)
