// NOLINT on the reported line silences that warning, and no other check steps in.
//
// RUN: %check_cudactx %s

#include <cuda.h>

void silenced(CUdevice dev) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, dev);
  cuCtxDestroy(ctx); // NOLINT(cudactx-destroy-unowned)
}

void names_another_check(CUcontext ctx) {
  // NOLINTNEXTLINE(cudactx-context-leak)
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'names_another_check' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+2]]:1: note: returning here without a pop
  cuCtxSynchronize();
}
