// The new calls are written as the user's macros need them.
// RUN: %check_fix %s
#include "Inputs/work.h"

#include <string.h>

#define DRIVER(name, ...) MUST(name(__VA_ARGS__))

void name_apart(CUdevice dev) {
  CUcontext ctx;
  CUctxCreateParams params = {0};
  DRIVER(cuCtxCreate, &ctx, &params, 0, dev);
  WORK();
  DRIVER(cuCtxDestroy, ctx);
}

// FIXED:        DRIVER(cuDevicePrimaryCtxRetain, &ctx, dev);
// FIXED-NEXT:   DRIVER(cuCtxPushCurrent, ctx);
// FIXED:        DRIVER(cuCtxPopCurrent, NULL);
// FIXED-NEXT:   DRIVER(cuDevicePrimaryCtxRelease, dev);

#define BLOCK(call) { if (call) exit(1); } (void)0
#define UNBRACED(call) CUresult status = (call); if (status) return status

int not_one_statement(CUdevice dev) {
  CUcontext ctx;
  UNBRACED(cuCtxCreate(&ctx, NULL, 0, dev));
  WORK();
  BLOCK(cuCtxDestroy(ctx));
  return 0;
}

// FIXED:        UNBRACED(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   cuCtxPushCurrent(ctx);
// FIXED:        BLOCK(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   BLOCK(cuDevicePrimaryCtxRelease(dev));

void cleared_parameters(CUdevice dev) {
  CUcontext ctx;
  CUctxCreateParams params;
  memset(&params, 0, sizeof(params));
  MUST(cuCtxCreate(&ctx, &params, 0, dev));
  WORK();
  MUST(cuCtxDestroy(ctx));
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED:        MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(dev));
