// A reset leaves a created context alone.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int main(void) {
  CUcontext ctx;
  CUdeviceptr block;
  cuInit(0);
  cuCtxCreate(&ctx, NULL, 0, 0);
  cuMemAlloc(&block, 64);
  cuDevicePrimaryCtxReset(0);
  cuMemFree(block);
  cuCtxDestroy(ctx);
}
