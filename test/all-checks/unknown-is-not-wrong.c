// A handle that escapes, or a body that is missing, means silence.
//
// RUN: %check_cudactx %s

#include <cuda.h>

void adopt(CUcontext ctx);
void replace(CUcontext *ctx);
extern CUcontext *registry;

void given_away(void) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, 0);
  adopt(ctx);
}

void stored_out_of_sight(int slot) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, 0);
  cuCtxPopCurrent(NULL);
  registry[slot] = ctx;
}

void perhaps_replaced(CUcontext ctx) {
  cuCtxDestroy(ctx);
  replace(&ctx);
  cuCtxDestroy(ctx);
}
