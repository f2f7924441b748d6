// A push that runs more often than its pop is one fault.
//
// RUN: %check_cudactx %s

#include <cuda.h>

void retries(CUcontext ctx, int tries) {
again:
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'retries' returns, if 'cuCtxSynchronize' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: assuming 'cuCtxSynchronize' fails
  // CHECK-NEXT: :[[@LINE+5]]:1: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+3]]:3: note: on other paths it is popped here
  if (cuCtxSynchronize() != CUDA_SUCCESS && --tries > 0)
    goto again;
  cuCtxPopCurrent(NULL);
}

void each(CUcontext *all, int count) {
  for (int i = 0; i < count; ++i) {
    cuCtxPushCurrent(all[i]);
    // CHECK: :[[@LINE-1]]:5: warning: context 'all[i]' pushed here is still on the stack when 'each' returns [cudactx-push-pop]
    // CHECK-NEXT: :[[@LINE+5]]:1: note: returning here without a pop
    // CHECK-NEXT: :[[@LINE+3]]:3: note: on other paths it is popped here
    cuCtxSynchronize();
  }
  cuCtxPopCurrent(NULL);
}
