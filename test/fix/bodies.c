// Several statements need braces where there was one.
// RUN: %check_fix %s
#include "Inputs/work.h"

void unbraced_if(CUdevice dev, int wanted) {
  CUcontext ctx = NULL;
  if (wanted)
    MUST(cuCtxCreate(&ctx, NULL, 0, dev));
  else
    puts("no context");
  WORK();
  if (wanted) MUST(cuCtxDestroy(ctx)); else puts("none");
}

// FIXED:        if (wanted) {
// FIXED-NEXT:     MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:     MUST(cuCtxPushCurrent(ctx));
// FIXED-NEXT:   }
// FIXED:        if (wanted) { MUST(cuCtxPopCurrent(NULL)); MUST(cuDevicePrimaryCtxRelease(dev)); } else puts("none");

void unbraced_else(CUdevice dev, int skip) {
  CUcontext ctx;
  if (skip)
    return;
  else /* the usual case */
    MUST(cuCtxCreate(&ctx, NULL, 0, dev));
  WORK();
  do
    MUST(cuCtxDestroy(ctx));
  while (0);
}

// FIXED:        else { /* the usual case */
// FIXED-NEXT:     MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:     MUST(cuCtxPushCurrent(ctx));
// FIXED-NEXT:   }
// FIXED:        do {
// FIXED-NEXT:     MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:     MUST(cuDevicePrimaryCtxRelease(dev));
// FIXED-NEXT:   }

void labels(CUdevice dev, int mode) {
  CUcontext ctx;
  switch (mode) {
  case 0: MUST(cuCtxCreate(&ctx, NULL, 0, dev)); break;
  default:
    return;
  }
  if (WORK())
    goto out;
  puts("fine");
out:
  cuCtxDestroy(ctx);
}

// FIXED:        case 0: MUST(cuDevicePrimaryCtxRetain(&ctx, dev)); MUST(cuCtxPushCurrent(ctx)); break;
// FIXED:        cuCtxPopCurrent(NULL);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(dev);

void each_device(int count) {
  for (int i = 0; i < count; ++i) {
    CUdevice dev;
    CUcontext ctx;
    MUST(cuDeviceGet(&dev, i));
    MUST(cuCtxCreate(&ctx, NULL, 0, dev));
    WORK();
    MUST(cuCtxDestroy(ctx));
  }
}

// FIXED:          MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:     MUST(cuCtxPushCurrent(ctx));
// FIXED:          MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:     MUST(cuDevicePrimaryCtxRelease(dev));
