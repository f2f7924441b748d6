cudactx_library(cudactxIR Archive.cpp Serialize.cpp Summaries.cpp)
