// Restoring the device that a program started with selects device 0.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>

int main(void) {
  int home;
  void *cache;
  cudaGetDevice(&home);
  cudaSetDevice(1);
  cudaMalloc(&cache, 4096);
  cudaFree(cache);
  cudaSetDevice(home);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaSetDevice' starts a context on device 0, which gets no work [cudactx-stray-context]
  // CHECK-NEXT: :[[@LINE-5]]:3: note: the device for the work is selected here
  return 0;
}
