// A failed call acquires nothing, and a failed pop or release is no leak.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int push_and_pop(CUcontext ctx) {
  if (cuCtxPushCurrent(ctx) != CUDA_SUCCESS)
    return -1;
  if (cuCtxPopCurrent(NULL) != CUDA_SUCCESS)
    return -1;
  return 0;
}

int retain_and_release(CUdevice dev) {
  CUcontext ctx;
  CUresult status = cuDevicePrimaryCtxRetain(&ctx, dev);
  if (status)
    return status;
  if ((status = cuDevicePrimaryCtxRelease(dev)))
    return status;
  return 0;
}

int tested_late(void) {
  CUcontext ctx;
  CUresult status = cuCtxCreate(&ctx, NULL, 0, 0);
  int failed = status != CUDA_SUCCESS;
  if (status == CUDA_ERROR_OUT_OF_MEMORY)
    return -2;
  if (__builtin_expect(!!failed, 0))
    return -1;
  cuCtxDestroy(ctx);
  return 0;
}
