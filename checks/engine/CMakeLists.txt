cudactx_library(cudactxEngine
  Balance.cpp
  CallGraph.cpp
  Comparison.cpp
  CudaCall.cpp
  Driver.cpp
  Engine.cpp
  Event.cpp
  Evidence.cpp
  Facts.cpp
  Flow.cpp
  Interpreter.cpp
  Memory.cpp
  Names.cpp
  Operations.cpp
  Print.cpp
  Reachability.cpp
  Run.cpp
  Scenario.cpp
  ScenarioWriter.cpp
  State.cpp
  StateSet.cpp
  Substitution.cpp
  SummaryCall.cpp
  Term.cpp
  UnseenCall.cpp
  Uses.cpp
  LINK cudactxIR cudactxApi
  PRECOMPILE
    <llvm/ADT/DenseMap.h> <llvm/ADT/DenseSet.h> <llvm/ADT/MapVector.h>
    <llvm/ADT/STLExtras.h> <llvm/ADT/SmallBitVector.h> <llvm/ADT/StringRef.h>
    <deque> <map> <memory> <string> <vector>)
