// A retain pushes nothing, so there is nothing to pop.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int main(void) {
  CUcontext ctx;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&ctx, 0);
  cuCtxPopCurrent(NULL);
  // CHECK: :[[@LINE-1]]:3: warning: this pop has no push, so it fails on the empty stack [cudactx-push-pop]
  cuDevicePrimaryCtxRelease(0);
}
