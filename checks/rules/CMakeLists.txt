cudactx_library(cudactxRules
  Analyze.cpp
  DestroyRights.cpp
  DiagnosticBuilder.cpp
  EmptyStack.cpp
  Leaks.cpp
  Lives.cpp
  Mixing.cpp
  Relations.cpp
  Releases.cpp
  Resources.cpp
  Shutdown.cpp
  Stack.cpp
  Teardown.cpp
  LINK cudactxEngine)
target_precompile_headers(cudactxRules REUSE_FROM cudactxEngine)
