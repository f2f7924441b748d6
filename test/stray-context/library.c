// An entry pins host memory before it selects the device for its work.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>

void pins_first(int gpu, void **host, void **device, size_t size) {
  cudaMallocHost(host, size);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaMallocHost' starts a context on the caller's current device, which gets no work unless it is the one selected [cudactx-stray-context]
  // CHECK-NEXT: :[[@LINE+1]]:3: note: the device for the work is selected here
  cudaSetDevice(gpu);
  cudaMalloc(device, size);
}

void selects_first(int gpu, void **host, void **device, size_t size) {
  cudaSetDevice(gpu);
  cudaMallocHost(host, size);
  cudaMalloc(device, size);
}

void never_selects(void **host, void **device, size_t size) {
  cudaMallocHost(host, size);
  cudaMalloc(device, size);
}
