// An exit that skips both the pop and the destroy of a created context.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int ready(void);

int handle_is_lost(CUcontext *out) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here is not destroyed when 'handle_is_lost' returns [cudactx-context-leak]
  // CHECK-NEXT: :[[@LINE+2]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+2]]:5: note: returning here with the handle lost
  if (!ready())
    return -1;
  cuCtxPopCurrent(NULL);
  *out = ctx;
  return 0;
}

int handle_has_escaped(CUcontext *out) {
  cuCtxCreate(out, NULL, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'out' created here is still on the stack when 'handle_has_escaped' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+3]]:3: note: on other paths it is popped here
  if (!ready())
    return -1;
  cuCtxPopCurrent(NULL);
  return 0;
}
