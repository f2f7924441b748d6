cudactx_library(cudactxApi
  Frameworks.cpp Loaders.cpp Namespaces.cpp Options.cpp Python.cpp Recognize.cpp Table.cpp)
