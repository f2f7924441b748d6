// The restore is skipped where it would start a context on an idle device.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>

static int has_context(int gpu) {
  unsigned flags;
  int active = 0;
  cuDevicePrimaryCtxGetState(gpu, &flags, &active);
  return active;
}

void drain(int gpu) {
  int home;
  cudaGetDevice(&home);
  cudaSetDevice(gpu);
  cudaDeviceSynchronize();
  if (has_context(home))
    cudaSetDevice(home);
}
