// What a broken function may have acquired is not held against its callers.
//
// RUN: not %tidy %s -- %cuda_flags 2>&1 | FileCheck %s --implicit-check-not=warning:
// CHECK: error: expected

#include <cuda.h>

static void enter(CUcontext *ctx) {
  cuDevicePrimaryCtxRetain(ctx, 0);
  cuCtxPushCurrent(*ctx)
}

static void visit(void) {
  CUcontext ctx;
  enter(&ctx);
  cuCtxPopCurrent(NULL);
  cuDevicePrimaryCtxRelease(0);
}

int main(void) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, 0);
  cuCtxPushCurrent(ctx);
  visit();
  cuCtxSynchronize();
  cuCtxPopCurrent(NULL);
  return cuDevicePrimaryCtxRelease(0);
}
