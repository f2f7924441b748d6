// No fix leaves a reference behind, or gives one back twice.
// RUN: %check_fix %s
#include "Inputs/work.h"

void run(void) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, NULL, 0, 0));
  if (WORK())
    return;
  cuCtxDestroy(ctx);
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, 0));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED-NEXT:   if (WORK()) {
// FIXED-NEXT:     cuCtxPopCurrent(NULL);
// FIXED-NEXT:     cuDevicePrimaryCtxRelease(0);
// FIXED:        }
// FIXED-NEXT:   cuCtxPopCurrent(NULL);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(0);

void two_retains(CUdevice dev) {
  CUcontext one, other;
  cuDevicePrimaryCtxRetain(&one, dev);
  cuDevicePrimaryCtxRetain(&other, dev);
  cuCtxDestroy(other);
  cuDevicePrimaryCtxRelease(dev);
}

// FIXED:        cuDevicePrimaryCtxRelease(dev);

// Where the push has failed, a pop would take the caller's context.
int enter(CUcontext *ctx, CUdevice dev) {
  if (cuDevicePrimaryCtxRetain(ctx, dev) != CUDA_SUCCESS)
    return -1;
  if (cuCtxPushCurrent(*ctx) != CUDA_SUCCESS) {
    cuCtxDestroy(*ctx);
    return -1;
  }
  return 0;
}

// FIXED:          cuDevicePrimaryCtxRelease(dev);

static void leave_context(void) { cuCtxPopCurrent(NULL); }

void popped_by_helper(CUdevice gpu) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, NULL, 0, gpu));
  int failed = WORK();
  leave_context();
  if (failed)
    return;
  cuCtxDestroy(ctx);
}

// FIXED:      {{^}}  if (failed) {
// FIXED-NEXT:     cuDevicePrimaryCtxRelease(gpu);
// FIXED-NEXT:     return;
