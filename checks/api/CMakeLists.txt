cudactx_library(cudactxApi
  Frameworks.cpp Loaders.cpp Namespaces.cpp Options.cpp Recognize.cpp Table.cpp)
