add_executable(cudactx-describe Describe.cpp)
target_link_libraries(cudactx-describe PRIVATE cudactxApi LLVM)
