cudactx_library(cudactxIR Archive.cpp Builder.cpp Compaction.cpp Print.cpp Program.cpp
  Serialize.cpp Summaries.cpp)
