// An option that all checks share can be set once.
//
// RUN: %check_cudactx %s --config="{CheckOptions: {cudactx.IgnoreErrorPaths: true}}"

#include <cuda.h>

int after_a_failure(void) {
  CUcontext primary, own;
  cuDevicePrimaryCtxRetain(&primary, 0);
  cuCtxPushCurrent(primary);
  cuCtxCreate(&own, NULL, 0, 0);
  if (cuCtxSynchronize() != CUDA_SUCCESS)
    return -1;
  cuCtxDestroy(own);
  cuCtxPopCurrent(NULL);
  cuDevicePrimaryCtxRelease(0);
  return 0;
}
