add_executable(cudactx-ir Main.cpp)
target_link_libraries(cudactx-ir PRIVATE
  cudactxContracts cudactxLower ${CUDACTX_CLANG_CPP} LLVM)
target_compile_definitions(cudactx-ir PRIVATE
  CUDACTX_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
