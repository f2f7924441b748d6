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

int each_lacks_one(CUdevice dev, int size) {
  CUcontext ctx;
  if (cuDevicePrimaryCtxRetain(&ctx, dev))
    return -1;
  MUST(cuCtxPushCurrent(ctx));
  if (size < 0) {
    cuCtxPopCurrent(NULL);
    cuDevicePrimaryCtxRelease(dev);
    return -1;
  }
  if (size == 0)
    return 0; /* nothing to do */
  cuCtxSynchronize();
  cuCtxPopCurrent(NULL);
  cuDevicePrimaryCtxRelease(dev);
  return 0;
}

// FIXED:        if (size == 0) {
// FIXED-NEXT:     cuCtxPopCurrent(NULL);
// FIXED-NEXT:     cuDevicePrimaryCtxRelease(dev);
// FIXED-NEXT:     return 0; /* nothing to do */
// FIXED-NEXT:   }
// FIXED-NEXT:   cuCtxSynchronize();

struct driver {
  CUresult (*cuCtxPushCurrent)(CUcontext);
  CUresult (*cuCtxPopCurrent)(CUcontext *);
};
int step(void *state);

int through_table(struct driver *cu, CUcontext ctx, void *state) {
  cu->cuCtxPushCurrent(ctx);
  if (step(state) < 0)
    return -1;
  cu->cuCtxPopCurrent(NULL);
  return 0;
}

// FIXED:        if (step(state) < 0) {
// FIXED-NEXT:     cu->cuCtxPopCurrent(NULL);
// FIXED-NEXT:     return -1;
// FIXED-NEXT:   }
// FIXED-NEXT:   cu->cuCtxPopCurrent(NULL);
