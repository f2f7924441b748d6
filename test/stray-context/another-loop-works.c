// A loop that only selects is excused by another that gives each device work.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda_runtime_api.h>

void list(int count, struct cudaDeviceProp *all) {
  for (int i = 0; i < count; ++i) {
    cudaSetDevice(i);
    // CHECK: :[[@LINE-1]]:5: warning: 'cudaSetDevice' starts a context on each device, but only calls that need none follow [cudactx-stray-context]
    cudaGetDeviceProperties(&all[i], i);
  }
}

#ifdef CORRECT
void spread(int count, void **rows) {
  for (int i = 0; i < count; ++i) {
    cudaSetDevice(i);
    cudaMalloc(&rows[i], 64);
  }
}
#endif
