// The usual warm-up call comes before the program has chosen its device.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DGPU=0

#include <cuda_runtime_api.h>

#ifndef GPU
#define GPU 2
#endif

int main(void) {
  void *grid;
  cudaFree(NULL);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaFree' starts a context on device 0, which gets no work [cudactx-stray-context]
  // CHECK-NEXT: :[[@LINE+1]]:3: note: the device for the work is selected here
  cudaSetDevice(GPU);
  cudaMalloc(&grid, 4096);
  cudaFree(grid);
  return 0;
}
