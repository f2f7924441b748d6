// A new retain gives the same handle, with all the memory gone.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int main(void) {
  CUcontext ctx;
  CUdeviceptr block;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&ctx, 0);
  cuCtxSetCurrent(ctx);
  cuMemAlloc(&block, 64);
  cuDevicePrimaryCtxRelease(0);
  cuDevicePrimaryCtxRetain(&ctx, 0);
  cuCtxSetCurrent(ctx);
  cuMemsetD8(block, 0, 64);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuMemsetD8' uses memory 'block' after the last release of its context, which fails and may crash [cudactx-use-after-destroy]
  // CHECK-NEXT: :[[@LINE-6]]:3: note: it is made here
  // CHECK-NEXT: :[[@LINE-6]]:3: note: the last reference is released here
}
