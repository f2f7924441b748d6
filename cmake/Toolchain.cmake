# Defines how the project's libraries are compiled.

option(CUDACTX_WERROR "Treat compiler warnings as errors" OFF)
option(CUDACTX_ASSERTIONS "Keep the assertions in an optimised build" OFF)
option(CUDACTX_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(CUDACTX_FUZZ "Build the fuzzer of the parsers, which needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
  # Here it is a tool of another project's, which should not set how it is built.
  set_directory_properties(PROPERTIES COMPILE_OPTIONS "-O2;-DNDEBUG;-w")
  set(CMAKE_CXX_CLANG_TIDY "")
endif()
# -O3 only makes the build slower.
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
# Inside another project, stay out of the database that is to be checked.
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
# An installed program still has to find an LLVM in an unusual place. Debian's
# libraries are on the loader's path.
if(NOT LLVM_LIBRARY_DIR MATCHES "^/usr/lib/llvm-[0-9]+/lib$")
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_library(cudactxFlags INTERFACE)
target_include_directories(cudactxFlags INTERFACE ${PROJECT_SOURCE_DIR}/checks)
target_include_directories(cudactxFlags SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(cudactxFlags INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers -fno-exceptions
  # GCC sees a null pointer where Clang's headers are inlined.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
  $<$<BOOL:${CUDACTX_ASSERTIONS}>:-UNDEBUG>
  $<$<BOOL:${CUDACTX_WERROR}>:-Werror>)

if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC takes each included source file for a header.
  target_compile_options(cudactxFlags INTERFACE -Wno-subobject-linkage)
endif()

if(CUDACTX_SANITIZE)
  # The vptr check needs type information that LLVM does not export.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr)
  add_compile_options(${sanitizers} -fno-sanitize-recover=all -g1)
  add_link_options(${sanitizers})
endif()

if(CUDACTX_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

# cudactx_library(NAME SOURCE... [LINK LIBRARY...] [PRECOMPILE HEADER...])
function(cudactx_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK;PRECOMPILE")
  add_library(${name} STATIC ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PUBLIC cudactxFlags ${arg_LINK})
  if(arg_PRECOMPILE)
    target_precompile_headers(${name} PRIVATE ${arg_PRECOMPILE})
  endif()
endfunction()
