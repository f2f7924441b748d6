cudactx_library(cudactxFix Fix.cpp)
