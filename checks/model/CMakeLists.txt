cudactx_library(cudactxModel
  CallGraph.cpp
  EntryModel.cpp
  Heuristics.cpp
  Limits.cpp
  Uncertainty.cpp
  LINK cudactxIR cudactxApi
  PRECOMPILE
    <llvm/ADT/DenseMap.h> <llvm/ADT/DenseSet.h> <llvm/ADT/MapVector.h>
    <llvm/ADT/STLExtras.h> <llvm/ADT/SmallBitVector.h> <llvm/ADT/StringRef.h>
    <deque> <map> <memory> <string> <variant> <vector>)
