// Unlike cudaSetDevice, cudaInitDevice makes nothing current.
//
// UNSUPPORTED: cuda-11
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>
#include <cuda_runtime_api.h>

int main(int argc, char **argv) {
  CUmodule module;
#ifdef CORRECT
  cudaSetDevice(0);
#else
  cudaInitDevice(0, 0, 0);
#endif
  return cuModuleLoad(&module, argv[argc - 1]);
  // CHECK: :[[@LINE-1]]:10: warning: 'cuModuleLoad' fails here, as no context is current [cudactx-no-current-context]
}
