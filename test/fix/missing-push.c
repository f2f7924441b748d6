// A retain that nothing makes current gets a push.
// RUN: %check_fix %s
#include "Inputs/work.h"

int main(void) {
  CUcontext ctx;
  CUdeviceptr block;
  MUST(cuInit(0));
  MUST(cuDevicePrimaryCtxRetain(&ctx, 0));
  MUST(cuMemAlloc(&block, 64));
  MUST(cuMemFree(block));
  MUST(cuDevicePrimaryCtxRelease(0));
  return 0;
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, 0));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED-NEXT:   MUST(cuMemAlloc(&block, 64));
// FIXED-NEXT:   MUST(cuMemFree(block));
// FIXED-NEXT:   MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(0));
