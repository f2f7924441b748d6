// A statement that checks the call is repeated for each new call.
// RUN: %check_fix %s
#include "Inputs/work.h"

void bare(CUdevice dev) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, dev);
  WORK();
  cuCtxDestroy(ctx);
}

// FIXED:        cuDevicePrimaryCtxRetain(&ctx, dev);
// FIXED-NEXT:   cuCtxPushCurrent(ctx);
// FIXED:        cuCtxPopCurrent(NULL);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(dev);

void in_macro(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, NULL, 0, dev)); /* a comment stays */
  WORK();
  MUST(cuCtxDestroy(ctx));
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, dev)); /* a comment stays */
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED:        MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(dev));

static void check(CUresult status, const char *what) {
  if (status != CUDA_SUCCESS) {
    fprintf(stderr, "%s failed\n", what);
    abort();
  }
}

void in_function(CUdevice dev) {
  CUcontext ctx;
  check(cuCtxCreate(&ctx, NULL, 0, dev),
        "cuCtxCreate");
  WORK();
  check(cuCtxDestroy(ctx), "cuCtxDestroy");
}

// FIXED:        check(cuDevicePrimaryCtxRetain(&ctx, dev),
// FIXED-NEXT:         "cuDevicePrimaryCtxRetain");
// FIXED-NEXT:   check(cuCtxPushCurrent(ctx),
// FIXED-NEXT:         "cuCtxPushCurrent");
// FIXED:        check(cuCtxPopCurrent(NULL), "cuCtxPopCurrent");
// FIXED-NEXT:   check(cuDevicePrimaryCtxRelease(dev), "cuDevicePrimaryCtxRelease");

void tested(CUdevice dev) {
  CUcontext ctx;
  if (cuCtxCreate(&ctx, NULL, 0, dev) != CUDA_SUCCESS)
    exit(1);
  WORK();
  if (cuCtxDestroy(ctx))
    exit(2);
}

// FIXED:        if (cuDevicePrimaryCtxRetain(&ctx, dev) != CUDA_SUCCESS)
// FIXED-NEXT:     exit(1);
// FIXED-NEXT:   if (cuCtxPushCurrent(ctx) != CUDA_SUCCESS)
// FIXED:        if (cuCtxPopCurrent(NULL))
// FIXED-NEXT:     exit(2);
// FIXED-NEXT:   if (cuDevicePrimaryCtxRelease(dev))

void one_line(void) { CUcontext c; MUST(cuCtxCreate(&c, NULL, 0, 0)); WORK(); cuCtxDestroy(c); }

// FIXED:      void one_line(void) { CUcontext c; MUST(cuDevicePrimaryCtxRetain(&c, 0)); MUST(cuCtxPushCurrent(c)); WORK(); cuCtxPopCurrent(NULL); cuDevicePrimaryCtxRelease(0); }

#define LOG(call) do { if (call) puts(#call); } while (0)

void only_logged(CUdevice dev) {
  CUcontext ctx = NULL;
  LOG(cuCtxCreate(&ctx, NULL, 0, dev));
  WORK();
  LOG(cuCtxDestroy(ctx));
}

// FIXED:        LOG(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   LOG(cuCtxPushCurrent(ctx));
// FIXED:        LOG(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   LOG(cuDevicePrimaryCtxRelease(dev));
