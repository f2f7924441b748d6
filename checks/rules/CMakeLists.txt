cudactx_library(cudactxRules
  Analyze.cpp
  DestroyRights.cpp
  Draft.cpp
  Holdings.cpp
  Lives.cpp
  Mixing.cpp
  Relations.cpp
  Resources.cpp
  Shutdown.cpp
  Stack.cpp
  Teardown.cpp
  LINK cudactxEngine)
target_precompile_headers(cudactxRules REUSE_FROM cudactxEngine)
