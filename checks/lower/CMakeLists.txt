cudactx_library(cudactxLower
  Bindings.cpp Builder.cpp CLibrary.cpp CallSite.cpp Callables.cpp
  Callees.cpp Calls.cpp Cleanups.cpp Compaction.cpp Conditions.cpp
  Constants.cpp Containers.cpp Damage.cpp Emplacement.cpp Expressions.cpp
  Functions.cpp Gate.cpp Globals.cpp Initializers.cpp Loops.cpp Lower.cpp
  Objects.cpp Operators.cpp Origins.cpp Records.cpp Slots.cpp
  SmartPointers.cpp Statements.cpp Symbols.cpp Types.cpp Utilities.cpp Wrappers.cpp
  Syntax.cpp SyntaxBodies.cpp SyntaxCalls.cpp SyntaxDriver.cpp SyntaxLayout.cpp
  SyntaxScopes.cpp SyntaxStatements.cpp SyntaxText.cpp SyntaxUnseen.cpp
  SyntaxVariables.cpp SyntaxWalk.cpp
  LINK cudactxApi cudactxIR
  PRECOMPILE Clang.h)
