// Asking for a device's properties does not select it for cudaMemGetInfo.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda_runtime_api.h>

void list(int count, struct cudaDeviceProp *all, size_t *unused, size_t *total) {
  for (int i = 0; i < count; ++i) {
#ifdef CORRECT
    cudaSetDevice(i);
#endif
    cudaGetDeviceProperties(&all[i], i);
    cudaMemGetInfo(&unused[i], &total[i]);
    // CHECK: :[[@LINE-1]]:5: warning: 'cudaMemGetInfo' tells the memory of the current device, which may not be the one that is being described [cudactx-wrong-device]
    // CHECK-NEXT: :[[@LINE-3]]:5: note: 'cudaGetDeviceProperties' asks about a device, but does not select it
  }
}

int integer_argument(void *call, int index);

static size_t describe(void *call) {
  int gpu = integer_argument(call, 1);
  struct cudaDeviceProp about;
  size_t unused, total;
#ifdef CORRECT
  cudaSetDevice(gpu);
#endif
  cudaGetDeviceProperties(&about, gpu);
  cudaMemGetInfo(&unused, &total);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaMemGetInfo' tells the memory of the current device, which may not be the one that is being described [cudactx-wrong-device]
  // CHECK-NEXT: :[[@LINE-3]]:3: note: 'cudaGetDeviceProperties' asks about a device, but does not select it
  return unused;
}

static size_t choose(void *call) { return cudaSetDevice(integer_argument(call, 1)); }

size_t (*const bindings[])(void *) = {describe, choose};
