# Fills cudactxClang with static libraries, so that a program needs only glibc.
# Clang's own CMake targets will not do: they link to the shared libLLVM.

foreach(name clangFrontend LLVMSupport z zstd)
  find_library(${name}_archive lib${name}.a HINTS ${LLVM_LIBRARY_DIR} NO_CACHE)
  if(NOT ${name}_archive)
    cudactx_missing("the static library lib${name}.a" ${LLVM_VERSION_MAJOR})
  endif()
endforeach()

# The linker takes only what is used.
file(GLOB archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a
                   ${LLVM_LIBRARY_DIR}/libLLVM*.a)
list(FILTER archives EXCLUDE REGEX "libclangTidy[^/]*$")
find_package(Threads REQUIRED)
target_link_libraries(cudactxClang INTERFACE
  -Wl,--start-group ${archives} -Wl,--end-group
  ${z_archive} ${zstd_archive} Threads::Threads ${CMAKE_DL_LIBS} rt)
# Debian's LLVM refers to Z3, which it has only as a shared library.
if(LLVM_WITH_Z3)
  target_link_libraries(cudactxClang INTERFACE z3)
endif()
target_link_options(cudactxClang INTERFACE
  -static-libstdc++ -static-libgcc LINKER:--gc-sections)
set(CMAKE_SKIP_RPATH ON)
