// The runtime's calls that treat a created context differently, where that is
// of no consequence.
// RUN: %check_fix %s
#include "Inputs/work.h"

static void selects_same_device(int ordinal) {
  CUdevice dev;
  CUcontext ctx;
  MUST(cuDeviceGet(&dev, ordinal));
  MUST(cuCtxCreate(&ctx, NULL, 0, dev));
  MUST(cudaSetDevice(ordinal));
  WORK();
  MUST(cuCtxDestroy(ctx));
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED:        MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(dev));

int main(void) {
  CUcontext last;
  selects_same_device(0);
  MUST(cuCtxCreate(&last, NULL, 0, 0));
  WORK();
  cudaDeviceReset();
  MUST(cuCtxDestroy(last));
  return 0;
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&last, 0));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(last));
// FIXED:        MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(0));
