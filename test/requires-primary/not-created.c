// No created context is known to be current.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>

void under_the_primary(void) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, 0);
  cuCtxPushCurrent(ctx);
  cudaSetDevice(0);
  cudaDeviceEnablePeerAccess(1, 0);
  cuCtxPopCurrent(NULL);
  cuDevicePrimaryCtxRelease(0);
}

void before_the_create(void) {
  CUcontext ctx;
  cudaSetDevice(0);
  cuCtxCreate(&ctx, NULL, 0, 0);
  cuCtxDestroy(ctx);
}

void of_unknown_origin(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  cudaDeviceEnablePeerAccess(1, 0);
  cuCtxPopCurrent(NULL);
}
