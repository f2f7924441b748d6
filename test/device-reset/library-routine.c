// A routine cannot know what its callers have on the device.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>

void clear(char *host) {
  void *block;
  cudaMalloc(&block, 64);
  cudaMemset(block, 0, 64);
  cudaMemcpy(host, block, 64, cudaMemcpyDeviceToHost);
  cudaFree(block);
  cudaDeviceReset();
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaDeviceReset' in 'clear' also frees the memory and plans of its callers [cudactx-device-reset]
}

void for_a_clean_start(const char *host) {
  void *block;
  cudaDeviceReset();
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaDeviceReset' in 'for_a_clean_start' also frees the memory and plans of its callers [cudactx-device-reset]
  cudaMalloc(&block, 64);
  cudaMemcpy(block, host, 64, cudaMemcpyHostToDevice);
  cudaFree(block);
}
