// A macro that only logs is no exit, whatever its name, and the call succeeded.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <stdio.h>

#define CHECK_OR_DIE(call)                                                     \
  do {                                                                         \
    if ((call) != CUDA_SUCCESS)                                                \
      fprintf(stderr, "%s failed\n", #call);                                   \
  } while (0)

void balanced(void) {
  CUcontext ctx;
  CHECK_OR_DIE(cuDevicePrimaryCtxRetain(&ctx, 0));
  CHECK_OR_DIE(cuCtxPushCurrent(ctx));
  CHECK_OR_DIE(cuCtxSynchronize());
  CHECK_OR_DIE(cuCtxPopCurrent(NULL));
  CHECK_OR_DIE(cuDevicePrimaryCtxRelease(0));
}

void unbalanced(CUcontext ctx, int quick) {
  CHECK_OR_DIE(cuCtxPushCurrent(ctx));
  // CHECK: :[[@LINE-1]]:16: warning: context 'ctx' pushed here is still on the stack when 'unbalanced' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+3]]:16: note: on other paths it is popped here
  if (quick)
    return;
  CHECK_OR_DIE(cuCtxPopCurrent(NULL));
}
