# Finds LLVM and Clang. Another, older LLVM is often the system's default, so
# each supported version is asked for by number.

set(CUDACTX_LLVM_MAJOR "" CACHE STRING
    "The major version of LLVM to build for (default: the newest supported)")
option(CUDACTX_STANDALONE "Build only the runner, with LLVM linked in" OFF)

set(majors 22 21 20 19)
if(CUDACTX_LLVM_MAJOR)
  set(majors ${CUDACTX_LLVM_MAJOR})
endif()
# A search that fails forgets LLVM_DIR.
set(only_here)
if(LLVM_DIR)
  set(only_here PATHS ${LLVM_DIR} NO_DEFAULT_PATH)
endif()
# LLVM's package would report missing libraries that only static links need.
set(log_level ${CMAKE_MESSAGE_LOG_LEVEL})
set(CMAKE_MESSAGE_LOG_LEVEL NOTICE)
foreach(major IN LISTS majors)
  find_package(LLVM ${major}.1 QUIET CONFIG
               HINTS /usr/lib/llvm-${major} ${only_here})
  if(LLVM_FOUND)
    break()
  endif()
endforeach()
set(CMAKE_MESSAGE_LOG_LEVEL ${log_level})

if(CUDACTX_STANDALONE)
  set(debian_extras " zlib1g-dev libzstd-dev")
  set(conda_extras " zlib zstd-static")
endif()
function(cudactx_missing what major)
  message(FATAL_ERROR "cudactx needs ${what}. Install it with\n"
    "  apt-get install llvm-${major}-dev libclang-${major}-dev "
    "libclang-cpp${major}-dev clang-tidy-${major}${debian_extras}\n"
    "or, with no root, with\n"
    "  micromamba create -p DIR -c conda-forge clangdev=${major}${conda_extras}\n"
    "and set CMAKE_PREFIX_PATH=DIR in the environment.")
endfunction()

if(NOT LLVM_FOUND)
  list(GET majors 0 newest)
  list(JOIN majors " or " wanted)
  cudactx_missing("the development files of LLVM ${wanted}" ${newest})
endif()

find_library(CUDACTX_CLANG_CPP clang-cpp PATHS ${LLVM_LIBRARY_DIR}
             NO_DEFAULT_PATH NO_CACHE)
find_file(tidy_header clang-tidy/ClangTidyCheck.h PATHS ${LLVM_INCLUDE_DIRS}
          NO_DEFAULT_PATH NO_CACHE)
if(NOT CUDACTX_CLANG_CPP OR NOT tidy_header)
  cudactx_missing("Clang ${LLVM_VERSION_MAJOR}'s libraries and headers"
                  ${LLVM_VERSION_MAJOR})
endif()

# What a program that parses has to link.
add_library(cudactxClang INTERFACE)
if(CUDACTX_STANDALONE)
  include(${CMAKE_CURRENT_LIST_DIR}/StaticClang.cmake)
else()
  target_link_libraries(cudactxClang INTERFACE ${CUDACTX_CLANG_CPP} LLVM)
endif()

message(STATUS "cudactx: LLVM ${LLVM_PACKAGE_VERSION} in ${LLVM_LIBRARY_DIR}")
# For the scripts in tools/.
file(WRITE ${PROJECT_BINARY_DIR}/llvm-bin.txt "${LLVM_TOOLS_BINARY_DIR}\n")
