// An opaque call neither throws nor pops; an indirect one may have pushed.
//
// RUN: %check_cudactx %s

#include <cuda.h>

void opaque();

void not_an_exit(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  opaque();
  cuCtxPopCurrent(nullptr);
}

void does_not_pop(CUcontext ctx, bool quick) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'does_not_pop' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+4]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+5]]:3: note: on other paths it is popped here
  if (quick) {
    opaque();
    return;
  }
  cuCtxPopCurrent(nullptr);
}

void excuses_a_pop(void (*enter)()) {
  enter();
  cuCtxSynchronize();
  cuCtxPopCurrent(nullptr);
}
