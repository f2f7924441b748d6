// The stack of main ends with the process.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int main(int argc, char **argv) {
  CUcontext ctx;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&ctx, 0);
  cuCtxPushCurrent(ctx);
  if (argc < 2)
    return 1;
  cuCtxSynchronize();
  cuCtxPopCurrent(NULL);
  cuDevicePrimaryCtxRelease(0);
}
