// Flags move to the primary context, less CU_CTX_MAP_HOST.
// RUN: %check_fix %s
#include "Inputs/work.h"

void defaults(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, nullptr, CU_CTX_SCHED_AUTO | CU_CTX_MAP_HOST, dev));
  WORK();
  cuCtxDestroy(ctx);
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED:        cuCtxPopCurrent(nullptr);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(dev);

void spelled_out(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, nullptr, CU_CTX_MAP_HOST | CU_CTX_SCHED_SPIN, dev));
  WORK();
  cuCtxDestroy(ctx);
}

// FIXED:        MUST(cuDevicePrimaryCtxSetFlags(dev, CU_CTX_SCHED_SPIN));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED:        cuCtxPopCurrent(nullptr);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(dev);

#define FLAGS CU_CTX_SCHED_YIELD | CU_CTX_MAP_HOST

void in_a_macro(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, nullptr, FLAGS, dev));
  WORK();
  cuCtxDestroy(ctx);
}

// FIXED:        MUST(cuDevicePrimaryCtxSetFlags(dev, (FLAGS) & ~CU_CTX_MAP_HOST));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED:        cuCtxPopCurrent(nullptr);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(dev);

void variable(CUdevice dev, unsigned flags, bool spin) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, nullptr, spin ? CU_CTX_SCHED_SPIN : flags, dev));
  WORK();
  cuCtxDestroy(ctx);
}

// FIXED:        MUST(cuDevicePrimaryCtxSetFlags(dev, (spin ? CU_CTX_SCHED_SPIN : flags) & ~CU_CTX_MAP_HOST));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED:        cuCtxPopCurrent(nullptr);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(dev);

template <unsigned Flags> void parameter(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, nullptr, Flags, dev));
  WORK();
  cuCtxDestroy(ctx);
}

// FIXED:        MUST(cuDevicePrimaryCtxSetFlags(dev, Flags & ~CU_CTX_MAP_HOST));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED:        cuCtxPopCurrent(nullptr);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(dev);

void instantiate() {
  parameter<0>(0);
  parameter<CU_CTX_SCHED_SPIN>(0);
}

void named_default(CUdevice dev) {
  CUcontext ctx;
  const unsigned flags = CU_CTX_SCHED_AUTO;
  MUST(cuCtxCreate(&ctx, nullptr, flags, dev));
  WORK();
  cuCtxDestroy(ctx);
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED:        cuCtxPopCurrent(nullptr);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(dev);
