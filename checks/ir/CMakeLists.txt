cudactx_library(cudactxIR Archive.cpp Print.cpp Program.cpp
  Serialize.cpp Summaries.cpp)
