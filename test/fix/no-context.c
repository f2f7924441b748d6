// A destroy that may run with no context must not become a release too many.
// RUN: %check_fix %s
#include "Inputs/work.h"

int after_failure(CUdevice dev) {
  CUcontext ctx;
  if (cuCtxCreate(&ctx, NULL, 0, dev) != CUDA_SUCCESS) {
    cuCtxDestroy(ctx);
    return 1;
  }
  WORK();
  cuCtxDestroy(ctx);
  return 0;
}

// FIXED:        CUcontext ctx = NULL;
// FIXED-NEXT:   if (cuDevicePrimaryCtxRetain(&ctx, dev) != CUDA_SUCCESS) {
// FIXED-NEXT:     if (ctx)
// FIXED-NEXT:       cuDevicePrimaryCtxRelease(dev);
// FIXED:        cuCtxPushCurrent(ctx);
// FIXED:        cuCtxPopCurrent(NULL);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(dev);

#define REPEATS(call)                                                          \
  if ((call) != CUDA_SUCCESS)                                                  \
  exit(call)

void evaluated_twice(CUdevice dev) {
  CUcontext ctx;
  REPEATS(cuCtxCreate(&ctx, NULL, 0, dev));
  WORK();
  REPEATS(cuCtxDestroy(ctx));
}

// FIXED:        REPEATS(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   REPEATS(cuCtxPushCurrent(ctx));
// FIXED:        REPEATS(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   REPEATS(cuDevicePrimaryCtxRelease(dev));

void only_if_none(CUdevice dev) {
  CUcontext ctx;
  int owns = 0;
  MUST(cuCtxGetCurrent(&ctx));
  if (!ctx) {
    MUST(cuCtxCreate(&ctx, NULL, 0, dev));
    owns = 1;
  }
  WORK();
  if (owns)
    MUST(cuCtxDestroy(ctx));
}

// FIXED:          MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:     MUST(cuCtxPushCurrent(ctx));
// FIXED:        if (owns) {
// FIXED-NEXT:     MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:     MUST(cuDevicePrimaryCtxRelease(dev));
// FIXED-NEXT:   }
