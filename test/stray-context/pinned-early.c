// Pinning counts only on a path that goes on to select a device.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>

void pins_first(int gpu, void **host, void **row) {
  cudaMallocHost(host, 64);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaMallocHost' starts a context on the caller's current device, which gets no work unless it is the one selected [cudactx-stray-context]
  // CHECK-NEXT: :[[@LINE+1]]:3: note: the device for the work is selected here
  cudaSetDevice(gpu);
  cudaMalloc(row, 64);
}

void pins_or_selects(int gpu, void **buffer) {
  if (gpu < 0) {
    cudaMallocHost(buffer, 64);
    return;
  }
  cudaSetDevice(gpu);
  cudaMalloc(buffer, 64);
}
