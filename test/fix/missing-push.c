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
