// A call in a condition or a return; a helper is the last resort.
// RUN: %check_fix %s
#include "Inputs/work.h"

/* The helper goes above this comment. */
int condition(CUdevice dev) {
  CUcontext ctx;
  if (cuInit(0) || cuCtxCreate(&ctx, NULL, CU_CTX_SCHED_YIELD, dev))
    return -1;
  WORK();
  return cuCtxDestroy(ctx);
}

// FIXED:      /* Retains the primary context, in place of a create. */
// FIXED-NEXT: static CUresult retain_primary(CUcontext *context, unsigned int flags, CUdevice device) {
// FIXED-NEXT:   CUresult status;
// FIXED-NEXT:   cuDevicePrimaryCtxSetFlags(device, flags);
// FIXED-NEXT:   status = cuDevicePrimaryCtxRetain(context, device);
// FIXED-NEXT:   if (status == CUDA_SUCCESS)
// FIXED-NEXT:     cuCtxPushCurrent(*context);
// FIXED-NEXT:   return status;
// FIXED-NEXT: }
// FIXED:        if (cuInit(0) || retain_primary(&ctx, CU_CTX_SCHED_YIELD, dev))
// FIXED:        cuCtxPopCurrent(NULL);
// FIXED-NEXT:   return cuDevicePrimaryCtxRelease(dev);

#define TRY(call) do { if (call) return -1; } while (0)

int leaving_macro(CUdevice dev) {
  CUcontext ctx;
  TRY(cuCtxCreate(&ctx, NULL, 0, dev));
  WORK();
  TRY(cuCtxDestroy(ctx));
  return 0;
}

// FIXED:        TRY(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   cuCtxPushCurrent(ctx);
// FIXED:        TRY(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   TRY(cuDevicePrimaryCtxRelease(dev));

#define NOTE(call) last = (call)

int assigning_macro(CUdevice dev) {
  CUcontext ctx;
  CUresult last;
  NOTE(cuCtxCreate(&ctx, NULL, 0, dev));
  if (last)
    return 1;
  WORK();
  cuCtxDestroy(ctx);
  return 0;
}

// FIXED:        NOTE(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED:        NOTE(cuCtxPushCurrent(ctx));
// FIXED:        cuCtxPopCurrent(NULL);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(dev);

int next_device(void);

void side_effects(void) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, NULL, 0, next_device()));
  WORK();
  MUST(cuCtxDestroy(ctx));
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, next_device()));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED:        CUdevice device;
// FIXED-NEXT:   MUST(cuCtxGetDevice(&device));
// FIXED-NEXT:   MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(device));

void success_branch(CUdevice dev) {
  CUcontext ctx;
  if (cuCtxCreate(&ctx, NULL, 0, dev) == CUDA_SUCCESS) {
    WORK();
    if (cuCtxDestroy(ctx) != CUDA_SUCCESS)
      puts("no matter");
  }
}

// FIXED:        if (cuDevicePrimaryCtxRetain(&ctx, dev) == CUDA_SUCCESS) {
// FIXED-NEXT:     cuCtxPushCurrent(ctx);
// FIXED:          cuCtxPopCurrent(NULL);
// FIXED-NEXT:     if (cuDevicePrimaryCtxRelease(dev) != CUDA_SUCCESS)
