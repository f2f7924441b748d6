# Configures the lit suite, and builds the programs that only tests use.

find_path(CUDACTX_CUDA_PATH include/cuda.h
  HINTS ENV CUDA_PATH ENV CUDA_HOME
  PATHS /usr/local/cuda /opt/cuda /usr
  NO_DEFAULT_PATH
  DOC "The CUDA Toolkit whose headers the tests use")

if(CUDACTX_SANITIZE)
  execute_process(
    COMMAND ${CMAKE_CXX_COMPILER}
            -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
    OUTPUT_VARIABLE asan_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT EXISTS ${asan_runtime})
    message(FATAL_ERROR "CUDACTX_SANITIZE needs Clang and its runtime libraries")
  endif()
  configure_file(support/clang-tidy.in bin/clang-tidy @ONLY)
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
# Files that tests write must not get the project's own .clang-tidy.
configure_file(.clang-tidy .clang-tidy COPYONLY)

file(GLOB helpers CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(helper IN LISTS helpers)
  cmake_path(GET helper PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
