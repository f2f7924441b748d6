cmake_minimum_required(VERSION 3.21)
project(cudactx VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Checks the ownership of CUDA contexts")

include(cmake/LLVM.cmake)
include(cmake/Toolchain.cmake)

if(CUDACTX_STANDALONE)
  add_subdirectory(checks EXCLUDE_FROM_ALL)
  add_subdirectory(tools/cudactx)
  include(cmake/InstallStandalone.cmake)
  return()
endif()

add_subdirectory(checks)
add_subdirectory(tools/cudactx)
add_subdirectory(tools/clangd)

# What find_package gives, for a project that builds this one.
add_executable(cudactx::cudactx ALIAS cudactx)
add_library(cudactx::plugin ALIAS cudactxPlugin)
include(cmake/cudactxFunctions.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()

option(CUDACTX_BUILD_TESTS "Set up the test suite" ${PROJECT_IS_TOP_LEVEL})
if(CUDACTX_BUILD_TESTS)
  add_subdirectory(tools/ir)
  add_subdirectory(test)
endif()
