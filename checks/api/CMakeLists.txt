cudactx_library(cudactxApi
  Loaders.cpp Namespaces.cpp Options.cpp Recognize.cpp Table.cpp)
