cudactx_library(cudactxEngine
  Balance.cpp
  CallGraph.cpp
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
  State.cpp
  StateSet.cpp
  SummaryCall.cpp
  Term.cpp
  UnseenCall.cpp
  Uses.cpp
  LINK cudactxIR cudactxApi
  PRECOMPILE
    <llvm/ADT/DenseMap.h> <llvm/ADT/DenseSet.h> <llvm/ADT/MapVector.h>
    <llvm/ADT/STLExtras.h> <llvm/ADT/SmallBitVector.h> <llvm/ADT/StringRef.h>
    <deque> <map> <memory> <string> <vector>)
