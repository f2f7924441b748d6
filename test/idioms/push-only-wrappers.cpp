// A wrapper's success may be zero, true or false.
//
// RUN: %check_cudactx %s

#include <cuda.h>

bool ready();

int enter_zero(CUcontext ctx) { return cuCtxPushCurrent(ctx) ? -1 : 0; }
bool enter_true(CUcontext ctx) { return cuCtxPushCurrent(ctx) == CUDA_SUCCESS; }
bool enter_fails(CUcontext ctx) { return cuCtxPushCurrent(ctx); }
void leave() { cuCtxPopCurrent(nullptr); }

void balanced(CUcontext ctx) {
  if (enter_zero(ctx) < 0)
    return;
  leave();
  if (!enter_true(ctx))
    return;
  leave();
  if (enter_fails(ctx))
    return;
  leave();
}

void unbalanced(CUcontext ctx) {
  if (!enter_true(ctx))
  // CHECK: :[[@LINE-1]]:8: warning: context 'ctx' pushed here is still on the stack when 'unbalanced' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE-19]]:41: note: 'cuCtxPushCurrent' is called here
  // CHECK-NEXT: :[[@LINE+4]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+5]]:1: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+3]]:5: note: on other paths it is popped here
    return;
  if (ready())
    leave();
}
