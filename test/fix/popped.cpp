// A create that is popped at once needs neither push nor pop.
// RUN: %check_fix %s
#include "Inputs/work.h"

static void work(CUcontext ctx) {
  MUST(cuCtxPushCurrent(ctx));
  WORK();
  MUST(cuCtxPopCurrent(nullptr));
}

void into_nothing(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, nullptr, 0, dev));
  MUST(cuCtxPopCurrent(nullptr));
  work(ctx);
  MUST(cuCtxDestroy(ctx));
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED:        MUST(cuDevicePrimaryCtxRelease(dev));

void into_dummy(CUdevice dev) {
  CUcontext ctx;
  CUcontext dummy;
  CUresult rc = cuCtxCreate(&ctx, nullptr, 0, dev);
  if (rc != CUDA_SUCCESS)
    return;
  cuCtxPopCurrent(&dummy);
  work(ctx);
  cuCtxDestroy(ctx);
}

// FIXED:        CUresult rc = cuDevicePrimaryCtxRetain(&ctx, dev);
// FIXED:          return;
// FIXED-NEXT:   work(ctx);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(dev);

void into_another(CUdevice dev) {
  CUcontext made, kept;
  MUST(cuCtxCreate(&made, nullptr, 0, dev));
  MUST(cuCtxPopCurrent(&kept));
  work(kept);
  MUST(cuCtxDestroy(kept));
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&made, dev));
// FIXED-NEXT:   kept = made;
// FIXED:        MUST(cuDevicePrimaryCtxRelease(dev));

void popped_later(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, nullptr, 0, dev));
  WORK();
  MUST(cuCtxPopCurrent(nullptr));
  MUST(cuCtxDestroy(ctx));
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED:        MUST(cuDevicePrimaryCtxRelease(dev));

void pushed_again(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, nullptr, 0, dev));
  MUST(cuCtxPopCurrent(&ctx));
  MUST(cuCtxPushCurrent(ctx));
  WORK();
  MUST(cuCtxDestroy(ctx));
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED:        MUST(cuCtxPopCurrent(nullptr));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(dev));

void declared_between(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, nullptr, 0, dev));
  CUcontext popped = nullptr;
  MUST(cuCtxPopCurrent(&popped));
  work(ctx);
  MUST(cuCtxDestroy(ctx));
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED:        MUST(cuDevicePrimaryCtxRelease(dev));
