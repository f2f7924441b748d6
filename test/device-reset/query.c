// Reading from the device is work, so these entries are no shutdown functions.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>

size_t used_bytes(void) {
  size_t unused, total;
  cudaMemGetInfo(&unused, &total);
  cudaDeviceReset();
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaDeviceReset' in 'used_bytes' also frees the memory and plans of its callers [cudactx-device-reset]
  return total - unused;
}

static void stack_limit(int gpu, size_t *limit) {
  cudaSetDevice(gpu);
  cudaDeviceGetLimit(limit, cudaLimitStackSize);
  cudaDeviceReset();
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaDeviceReset' in 'stack_limit' also frees the memory and plans of its callers [cudactx-device-reset]
}

static void unload(int gpu) {
  cudaSetDevice(gpu);
  cudaDeviceReset();
}

const struct monitor {
  void (*stack_limit)(int, size_t *);
  void (*unload)(int);
} gpu_monitor = {stack_limit, unload};

// A status is no answer to a query.
cudaError_t shut_down(void) {
  cudaError_t status = cudaDeviceSynchronize();
  cudaDeviceReset();
  return status;
}
