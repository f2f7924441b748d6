cudactx_library(cudactxEngine
  Branches.cpp
  CallChain.cpp
  CudaCall.cpp
  Driver.cpp
  Engine.cpp
  Facts.cpp
  Flow.cpp
  FunctionAnalysis.cpp
  Interpreter.cpp
  Memory.cpp
  MergeLog.cpp
  Merger.cpp
  OpaqueCall.cpp
  Operations.cpp
  Print.cpp
  Reachability.cpp
  Requirements.cpp
  Scenario.cpp
  ScenarioWriter.cpp
  Slice.cpp
  State.cpp
  Stores.cpp
  Substitution.cpp
  SummaryCall.cpp
  Term.cpp
  LINK cudactxModel)
target_precompile_headers(cudactxEngine REUSE_FROM cudactxModel)
