// A function drops its reference, which matters once main runs it twice.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

static void job(void) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, 0);
  // CHECK: :[[@LINE-1]]:3: warning: primary context 'ctx' retained here is never released, so each call of 'job' leaks a reference [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE+7]]:1: note: returning here without a release
  cuCtxPushCurrent(ctx);
  cuCtxSynchronize();
  cuCtxPopCurrent(NULL);
#ifdef CORRECT
  cuDevicePrimaryCtxRelease(0);
#endif
}

int main(void) {
  cuInit(0);
  for (int round = 0; round < 2; ++round)
    job();
}
