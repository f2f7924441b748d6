// After the last release, a dead context is still current.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int main(void) {
  CUcontext ctx;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&ctx, 0);
  cuCtxPushCurrent(ctx);
  cuDevicePrimaryCtxRelease(0);
  cuCtxSynchronize();
  // CHECK: :[[@LINE-1]]:3: warning: 'cuCtxSynchronize' uses the primary context after its last release, which fails and may crash [cudactx-use-after-destroy]
  // CHECK-NEXT: :[[@LINE-3]]:3: note: the last reference is released here
}
