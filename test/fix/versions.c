// The create for another toolkit, in the other branch of an #if, changes too.
// RUN: %check_fix %s
#include "Inputs/work.h"

void statement(CUdevice dev) {
  CUcontext ctx;
#if CUDA_VERSION >= 1000
  MUST(cuCtxCreate(&ctx, NULL, 0, dev));
#else
  MUST(cuCtxCreate(&ctx, 0, dev));
#endif
  WORK();
  MUST(cuCtxDestroy(ctx));
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED:        MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(dev));
// FIXED-NEXT: }
// FIXED:      /* Retains the primary context, in place of a create. */
// FIXED-NEXT: static CUresult retain_primary(CUcontext *context, CUdevice device) {
// FIXED-NEXT:   CUresult status = cuDevicePrimaryCtxRetain(context, device);
// FIXED-NEXT:   if (status == CUDA_SUCCESS)
// FIXED-NEXT:     cuCtxPushCurrent(*context);
// FIXED-NEXT:   return status;

int head_only(CUdevice dev) {
  CUcontext ctx;
#if CUDA_VERSION < 1000
  if (cuCtxCreate(&ctx, 0, dev) != CUDA_SUCCESS)
#else
  if (cuCtxCreate(&ctx, NULL, 0, dev) != CUDA_SUCCESS)
#endif
    return 1;
  WORK();
  cuCtxDestroy(ctx);
  return 0;
}

// FIXED:        if (retain_primary(&ctx, dev) != CUDA_SUCCESS)
// FIXED:        if (retain_primary(&ctx, dev) != CUDA_SUCCESS)
// FIXED:        cuCtxPopCurrent(NULL);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(dev);
