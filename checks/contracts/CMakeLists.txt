cudactx_library(cudactxContracts Contracts.cpp ExitComparison.cpp
  LINK cudactxEngine)
target_precompile_headers(cudactxContracts REUSE_FROM cudactxModel)
