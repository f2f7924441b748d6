// Ways to leave the stack as it was.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int ready(void);

CUcontext create_then_pop(void) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, 0);
  cuCtxPopCurrent(NULL);
  return ctx;
}

void destroy_of_the_top(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  cuCtxSynchronize();
  cuCtxDestroy(ctx);
}

void same_condition(CUcontext ctx, unsigned flags) {
  if (flags & 1)
    cuCtxPushCurrent(ctx);
  ready();
  if (flags & 1)
    cuCtxPopCurrent(NULL);
}

void if_not_current(CUcontext ctx) {
  CUcontext current;
  cuCtxGetCurrent(&current);
  if (current != ctx)
    cuCtxPushCurrent(ctx);
  cuCtxSynchronize();
  if (ctx != current)
    cuCtxPopCurrent(NULL);
}

void set_null_pops(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  cuCtxSynchronize();
  cuCtxSetCurrent(NULL);
}

void step_outside(void) {
  CUcontext saved;
  cuCtxPopCurrent(&saved);
  ready();
  cuCtxPushCurrent(saved);
}

void counted_loops(CUcontext *all, int count) {
  for (int i = 0; i < count; ++i)
    cuCtxPushCurrent(all[i]);
  cuCtxSynchronize();
  for (int i = 0; i < count; ++i)
    cuCtxPopCurrent(NULL);
}

void recursive(CUcontext ctx, int depth) {
  cuCtxPushCurrent(ctx);
  if (depth > 0)
    recursive(ctx, depth - 1);
  cuCtxPopCurrent(NULL);
}

int short_circuit(CUcontext ctx) {
  if (!ctx || cuCtxPushCurrent(ctx) != CUDA_SUCCESS)
    return 0;
  return (ready() ? cuCtxPopCurrent(NULL) : cuCtxPopCurrent(&ctx)) == 0;
}
