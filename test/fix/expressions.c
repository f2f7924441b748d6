// Where only an expression will do, a helper makes the calls.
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

#define TRY(call) do { if (call) return -1; } while (0)

int leaving_macro(CUdevice dev) {
  CUcontext ctx;
  TRY(cuCtxCreate(&ctx, NULL, 0, dev));
  WORK();
  TRY(cuCtxDestroy(ctx));
  return 0;
}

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

int next_device(void);

void side_effects(void) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, NULL, 0, next_device()));
  WORK();
  MUST(cuCtxDestroy(ctx));
}

void success_branch(CUdevice dev) {
  CUcontext ctx;
  if (cuCtxCreate(&ctx, NULL, 0, dev) == CUDA_SUCCESS) {
    WORK();
    if (cuCtxDestroy(ctx) != CUDA_SUCCESS)
      puts("no matter");
  }
}
