cudactx_library(cudactxIR Archive.cpp Builder.cpp Compaction.cpp Hash.cpp Print.cpp
  Program.cpp Serialize.cpp Summaries.cpp)
