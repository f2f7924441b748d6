# Finds LLVM and Clang, and defines how the project's libraries are compiled.

set(CUDACTX_LLVM_MAJOR 22 CACHE STRING "The major version of LLVM to build for")
option(CUDACTX_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-${CUDACTX_LLVM_MAJOR})
find_library(CUDACTX_CLANG_CPP clang-cpp PATHS ${LLVM_LIBRARY_DIR}
             NO_DEFAULT_PATH REQUIRED)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_library(cudactxFlags INTERFACE)
target_include_directories(cudactxFlags INTERFACE ${PROJECT_SOURCE_DIR}/checks)
target_include_directories(cudactxFlags SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(cudactxFlags INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers -fno-exceptions
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
  $<$<BOOL:${CUDACTX_WERROR}>:-Werror>)

# cudactx_library(NAME SOURCE... [LINK LIBRARY...] [PRECOMPILE HEADER...])
function(cudactx_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK;PRECOMPILE")
  add_library(${name} STATIC ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PUBLIC cudactxFlags ${arg_LINK})
  if(arg_PRECOMPILE)
    target_precompile_headers(${name} PRIVATE ${arg_PRECOMPILE})
  endif()
endfunction()
