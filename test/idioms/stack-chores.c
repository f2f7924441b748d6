// Code that works on the stack itself, and is right.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"

void drain(void) {
  CUcontext top;
  while (cuCtxPopCurrent(&top) == CUDA_SUCCESS && top)
    ;
}

static void swap_for(CUcontext ctx) {
  cuCtxPopCurrent(NULL);
  cuCtxPushCurrent(ctx);
}

void enter_with_a_limit(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 4096);
}

// The driver refuses a null handle, and the pop is no second fault.
void maybe_null(int wanted, CUcontext ctx) {
  CUcontext chosen = wanted ? ctx : NULL;
  cuCtxPushCurrent(chosen);
  cuCtxSynchronize();
  cuCtxPopCurrent(NULL);
}

int main(void) {
  CUcontext ctx;
  MUST(cuDevicePrimaryCtxRetain(&ctx, 0));
  swap_for(ctx);
  return cuCtxSynchronize();
}
