cudactx_library(cudactxLower
  Algorithms.cpp Any.cpp Bindings.cpp CLibrary.cpp CallSite.cpp Callables.cpp
  Callees.cpp Calls.cpp Cleanups.cpp Conditions.cpp Constants.cpp
  Containers.cpp Coroutines.cpp Defaults.cpp Emplacement.cpp ErrorRecovery.cpp
  Exports.cpp Expressions.cpp Functions.cpp Globals.cpp Initializers.cpp Interface.cpp
  Iterators.cpp Loops.cpp Lower.cpp Maps.cpp Objects.cpp OpenMP.cpp
  Operators.cpp Origins.cpp ReachabilityFilter.cpp Records.cpp Slots.cpp
  SmartPointers.cpp Statements.cpp Symbols.cpp Types.cpp Utilities.cpp
  Wrappers.cpp syntax/Bodies.cpp syntax/BodyCache.cpp syntax/Calls.cpp
  syntax/Capture.cpp syntax/Driver.cpp syntax/Kernels.cpp syntax/Layout.cpp
  syntax/Outline.cpp syntax/Scopes.cpp syntax/Success.cpp
  syntax/Statements.cpp syntax/Text.cpp syntax/UncompiledCalls.cpp
  syntax/Variables.cpp syntax/Walk.cpp
  LINK cudactxApi cudactxIR
  PRECOMPILE Clang.h)
