// The current context is the one that this program's own helper created.
//
// RUN: %check_cudactx %s

#include <cuda.h>

static void start(void) {
  CUcontext ctx;
  cuInit(0);
  cuCtxCreate(&ctx, NULL, 0, 0);
}

static void stop(void) {
  CUcontext ctx;
  cuCtxGetCurrent(&ctx);
  cuCtxDestroy(ctx);
}

int main(void) {
  start();
  cuCtxSynchronize();
  stop();
}
