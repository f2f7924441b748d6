// A destroy pops one entry, so the create's own stays behind.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"

void pushes_its_own_again(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, NULL, 0, dev));
  // CHECK: :[[@LINE-1]]:8: warning: context 'ctx' created here is still on the stack when 'pushes_its_own_again' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+4]]:1: note: returning here with the destroyed context still on it
  MUST(cuCtxPushCurrent(ctx));
  MUST(cuCtxSynchronize());
  MUST(cuCtxDestroy(ctx));
}

void pops_first(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, NULL, 0, dev));
  MUST(cuCtxPushCurrent(ctx));
  MUST(cuCtxPopCurrent(NULL));
  MUST(cuCtxDestroy(ctx));
}
