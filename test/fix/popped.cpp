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

// FIXED:        CUcontext ctx;
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   work(ctx);
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(dev));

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

// FIXED:        CUcontext ctx;
// FIXED-NEXT:   CUresult rc = cuDevicePrimaryCtxRetain(&ctx, dev);
// FIXED-NEXT:   if (rc != CUDA_SUCCESS)
// FIXED-NEXT:     return;
// FIXED-NEXT:   work(ctx);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(dev);

void into_another(CUdevice dev) {
  CUcontext made, kept;
  MUST(cuCtxCreate(&made, nullptr, 0, dev));
  MUST(cuCtxPopCurrent(&kept));
  work(kept);
  MUST(cuCtxDestroy(kept));
}

// FIXED:      static CUdevice device_of_context(CUcontext context) {
// FIXED-NEXT:   CUdevice device = -1;
// FIXED-NEXT:   cuCtxPushCurrent(context);
// FIXED-NEXT:   cuCtxGetDevice(&device);
// FIXED-NEXT:   cuCtxPopCurrent(nullptr);
// FIXED-NEXT:   return device;
// FIXED-NEXT: }
// FIXED:        MUST(cuDevicePrimaryCtxRetain(&made, dev));
// FIXED-NEXT:   kept = made;
// FIXED:        if (kept) {
// FIXED-NEXT:     MUST(cuDevicePrimaryCtxRelease(device_of_context(kept)));
// FIXED-NEXT:   }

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

// FIXED:        CUcontext ctx;
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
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

// FIXED:        CUcontext ctx;
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   work(ctx);
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(dev));
