// An early return gets the pop and the release that it skips.
// RUN: %check_fix %s
#include "Inputs/work.h"

CUresult both(CUdevice dev, CUdeviceptr data) {
  CUcontext ctx;
  CUresult rc = cuDevicePrimaryCtxRetain(&ctx, dev);
  if (rc)
    return rc;
  MUST(cuCtxPushCurrent(ctx));
  rc = cuMemsetD8(data, 0, 1);
  if (rc)
    return rc;
  if (cuCtxSynchronize()) return CUDA_ERROR_UNKNOWN;
  MUST(cuCtxPopCurrent(NULL));
  cuDevicePrimaryCtxRelease(dev);
  return rc;
}

// FIXED:        if (rc) {
// FIXED-NEXT:     MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:     cuDevicePrimaryCtxRelease(dev);
// FIXED:        }
// FIXED-NEXT:   if (cuCtxSynchronize()) { MUST(cuCtxPopCurrent(NULL)); cuDevicePrimaryCtxRelease(dev); return CUDA_ERROR_UNKNOWN; }

int keeps_status(CUcontext ctx, CUdeviceptr data) {
  CUcontext popped;
  int rc;
  MUST(cuCtxPushCurrent(ctx));
  rc = cuMemsetD8(data, 0, 1);
  if (rc) {
    puts("failed");
    return rc;
  }
  rc = cuCtxPopCurrent(&popped);
  return rc;
}

// FIXED:          puts("failed");
// FIXED-NEXT:     cuCtxPopCurrent(NULL);
// FIXED-NEXT:     return rc;
