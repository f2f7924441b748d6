// A result that goes to a variable is that of the retain, or of the release.
// RUN: %check_fix %s
#include "Inputs/work.h"

CUresult assigned(CUdevice dev) {
  CUcontext ctx;
  CUresult rc;
  rc = cuCtxCreate(&ctx, NULL, 0, dev);
  if (rc != CUDA_SUCCESS)
    return rc;
  WORK();
  rc = cuCtxDestroy(ctx);
  return rc;
}

// FIXED:        rc = cuDevicePrimaryCtxRetain(&ctx, dev);
// FIXED:        cuCtxPushCurrent(ctx);
// FIXED:        cuCtxPopCurrent(NULL);
// FIXED-NEXT:   rc = cuDevicePrimaryCtxRelease(dev);

int declared(CUdevice dev) {
  CUcontext ctx = NULL;
  CUresult rc = cuCtxCreate(&ctx, NULL, CU_CTX_SCHED_SPIN, dev);
  if (rc)
    goto out;
  WORK();
out:
  cuCtxDestroy(ctx);
  return rc;
}

// FIXED:        cuDevicePrimaryCtxSetFlags(dev, CU_CTX_SCHED_SPIN);
// FIXED-NEXT:   CUresult rc = cuDevicePrimaryCtxRetain(&ctx, dev);
// FIXED:        cuCtxPushCurrent(ctx);
// FIXED:        if (ctx) {
// FIXED-NEXT:     cuCtxPopCurrent(NULL);
// FIXED-NEXT:     cuDevicePrimaryCtxRelease(dev);
// FIXED-NEXT:   }

void checked_later(CUdevice dev) {
  CUcontext ctx;
  int rc;
  rc = cuCtxCreate(&ctx, NULL, 0, dev);
  MUST(rc);
  WORK();
  cuCtxDestroy(ctx);
}

// FIXED:        rc = cuDevicePrimaryCtxRetain(&ctx, dev);
// FIXED:        cuCtxPushCurrent(ctx);
// FIXED:        cuCtxPopCurrent(NULL);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(dev);

void only_logged(CUdevice dev) {
  CUcontext ctx = NULL;
  CUresult rc = cuCtxCreate(&ctx, NULL, 0, dev);
  printf("status %d\n", rc);
  WORK();
  cuCtxDestroy(ctx);
}

// FIXED:        CUresult rc = cuDevicePrimaryCtxRetain(&ctx, dev);
// FIXED:        cuCtxPushCurrent(ctx);
// FIXED:        cuCtxPopCurrent(NULL);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(dev);
