cudactx_library(cudactxLower
  Bindings.cpp Builder.cpp CLibrary.cpp CallSite.cpp Callables.cpp
  Callees.cpp Calls.cpp Cleanups.cpp Compaction.cpp Conditions.cpp
  Constants.cpp Containers.cpp ErrorRecovery.cpp Defaults.cpp Emplacement.cpp Expressions.cpp
  Functions.cpp ReachabilityFilter.cpp Globals.cpp Initializers.cpp Loops.cpp Lower.cpp
  Objects.cpp Operators.cpp Origins.cpp Records.cpp Slots.cpp
  SmartPointers.cpp Statements.cpp Symbols.cpp Types.cpp Utilities.cpp Wrappers.cpp
  syntax/Bodies.cpp syntax/Calls.cpp syntax/Capture.cpp syntax/Driver.cpp
  syntax/Layout.cpp syntax/Outline.cpp syntax/Scopes.cpp syntax/Statements.cpp
  syntax/Text.cpp syntax/Unseen.cpp syntax/Variables.cpp syntax/Walk.cpp
  LINK cudactxApi cudactxIR
  PRECOMPILE Clang.h)
