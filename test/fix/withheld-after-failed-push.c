// Where the push has failed, a pop would take the caller's context.
//
// RUN: %check_no_fix %s

#include <cuda.h>

int enter(CUcontext *ctx, CUdevice dev) {
  if (cuDevicePrimaryCtxRetain(ctx, dev) != CUDA_SUCCESS)
    return -1;
  if (cuCtxPushCurrent(*ctx) != CUDA_SUCCESS) {
    cuCtxDestroy(*ctx);
    return -1;
  }
  return 0;
}
