// A context that is revived, or that the runtime still holds.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"
#include <cuda_runtime_api.h>

static void leave(CUcontext before) {
  cuDevicePrimaryCtxRelease(0);
  cuCtxSetCurrent(before);
}

static void visit(void) {
  CUcontext ctx, before;
  MUST(cuDevicePrimaryCtxRetain(&ctx, 0));
  cuCtxGetCurrent(&before);
  cuCtxSetCurrent(ctx);
  leave(before);
}

static void start_afresh(void) {
  CUcontext ctx;
  cudaDeviceReset();
  MUST(cuDevicePrimaryCtxRetain(&ctx, 0));
  cuCtxSynchronize();
  cuDevicePrimaryCtxRelease(0);
}

int main(void) {
  MUST(cudaSetDevice(0));
  visit();
  start_afresh();
  return 0;
}
