// A loop selects each device, only to ask what needs no context.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>

int oldest_architecture(int gpus) {
  int oldest = 99;
  for (int gpu = 0; gpu < gpus; ++gpu) {
    int major;
    cudaSetDevice(gpu);
    // CHECK: :[[@LINE-1]]:5: warning: 'cudaSetDevice' starts a context on each device, but only calls that need none follow [cudactx-stray-context]
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, gpu);
    if (major < oldest)
      oldest = major;
  }
  return oldest;
}

size_t installed_memory(int gpus) {
  size_t sum = 0;
  for (int gpu = 0; gpu < gpus; ++gpu) {
    struct cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, gpu);
    sum += properties.totalGlobalMem;
  }
  return sum;
}

// This query does need a context.
size_t free_memory(int gpus) {
  size_t sum = 0;
  for (int gpu = 0; gpu < gpus; ++gpu) {
    size_t unused, all;
    cudaSetDevice(gpu);
    cudaMemGetInfo(&unused, &all);
    sum += unused;
  }
  return sum;
}
