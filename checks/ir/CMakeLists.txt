cudactx_library(cudactxIR Archive.cpp Program.cpp
  Serialize.cpp Summaries.cpp)
