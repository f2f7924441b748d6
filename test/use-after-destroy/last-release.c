// A plan holds no reference, so the last release kills it.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cufft.h>

int main(void) {
  CUcontext ctx;
  cufftHandle plan;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&ctx, 0);
  cuCtxPushCurrent(ctx);
  cufftPlan1d(&plan, 64, CUFFT_C2C, 1);
  cuCtxPopCurrent(NULL);
  cuDevicePrimaryCtxRelease(0);
  cufftDestroy(plan);
  // CHECK: :[[@LINE-1]]:3: warning: 'cufftDestroy' uses plan 'plan' after the last release of its context, which fails and may crash [cudactx-use-after-destroy]
  // CHECK-NEXT: :[[@LINE-5]]:3: note: it is made here
  // CHECK-NEXT: :[[@LINE-4]]:3: note: the last reference is released here
}
