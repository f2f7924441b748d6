cmake_minimum_required(VERSION 3.21)
project(cudactx VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Checks the ownership of CUDA contexts")

include(cmake/LLVM.cmake)
include(cmake/Toolchain.cmake)

add_subdirectory(checks)
add_subdirectory(tools/cudactx)

option(CUDACTX_BUILD_TESTS "Set up the test suite" ${PROJECT_IS_TOP_LEVEL})
if(CUDACTX_BUILD_TESTS)
  add_subdirectory(tools/ir)
  add_subdirectory(test)
endif()
