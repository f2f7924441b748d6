// A release is harmless while this code or the runtime has another reference.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>

int main(void) {
  CUcontext first, second;
  CUdeviceptr block;
  void *more;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&first, 0);
  cuDevicePrimaryCtxRetain(&second, 0);
  cuCtxPushCurrent(second);
  cuMemAlloc(&block, 64);
  cuDevicePrimaryCtxRelease(0);
  cuMemsetD8(block, 0, 64);

  cudaMalloc(&more, 64);
  cuDevicePrimaryCtxRelease(0);
  cuMemFree(block);
  cudaFree(more);
}
