# cudactx-clangd: clangd's own static libraries, with the checks linked in.

option(CUDACTX_BUILD_CLANGD "Build cudactx-clangd" ${PROJECT_IS_TOP_LEVEL})
if(NOT CUDACTX_BUILD_CLANGD)
  return()
endif()
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(STATUS "cudactx: not building cudactx-clangd, which needs LLVM 22")
  return()
endif()

set(archives)
foreach(name clangDaemonTweaks clangdMain clangDaemon clangdSupport
             clangIncludeCleaner clangTidy clangTidyUtils clangQuery)
  set(archive ${LLVM_LIBRARY_DIR}/lib${name}.a)
  if(NOT EXISTS ${archive})
    message(STATUS "cudactx: not building cudactx-clangd: no ${archive}")
    return()
  endif()
  list(APPEND archives ${archive})
endforeach()
list(POP_FRONT archives tweaks)
file(GLOB tidy_modules ${LLVM_LIBRARY_DIR}/libclangTidy*Module.a)

find_package(Threads REQUIRED)
add_executable(cudactx-clangd Commands.cpp HeaderBodies.cpp Main.cpp)
target_link_libraries(cudactx-clangd PRIVATE
  cudactxTidy cudactxRunner
  # Nothing refers to the refactorings: they register themselves.
  -Wl,--whole-archive ${tweaks} -Wl,--no-whole-archive
  -Wl,--start-group ${archives} ${tidy_modules} -Wl,--end-group
  ${CUDACTX_CLANG_CPP} LLVM Threads::Threads)

# clangd has no hooks, so the linker sends its calls of these functions to us.
# See Wrap.h. A symbol that no longer exists is a link error.
function(cudactx_wrap macro)
  string(CONCAT symbol ${ARGN})
  target_compile_definitions(cudactx-clangd PRIVATE ${macro}="${symbol}")
  target_link_options(cudactx-clangd PRIVATE LINKER:--wrap=${symbol})
endfunction()

cudactx_wrap(CLANGD_IS_FAST_CHECK
  _ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE)
cudactx_wrap(CLANGD_DIAGNOSTICS_TO_JSON
  _ZN5clang6clangd6toJSONERKNS0_24PublishDiagnosticsParamsE)
cudactx_wrap(CLANGD_ADJUST_COMMAND
  _ZNK5clang6clangd14CommandManglerclERNS_7tooling14CompileCommandE
  N4llvm9StringRefE)
cudactx_wrap(CLANG_INFER_COMMANDS
  _ZN5clang7tooling27inferMissingCompileCommandsESt10unique_ptrINS0_
  19CompilationDatabaseESt14default_deleteIS2_EE)
cudactx_wrap(CLANG_RESOURCES_PATH _ZN5clang16GetResourcesPathB5cxx11EPKcPv)
cudactx_wrap(CLANG_BUILD_PREAMBLE
  _ZN5clang19PrecompiledPreamble5BuildERKNS_18CompilerInvocationEPKN4llvm
  12MemoryBufferENS_14PreambleBoundsENS4_18IntrusiveRefCntPtrINS_
  17DiagnosticsEngineEEENS9_INS4_3vfs10FileSystemEEESt10shared_ptrINS_
  22PCHContainerOperationsEEbNS4_9StringRefERNS_17PreambleCallbacksE)
