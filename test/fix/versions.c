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
