// A helper that exits need not be marked noreturn.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <stdlib.h>

int ready(void);

static void fatal(void) { exit(1); }

static void complain(int is_fatal) {
  if (is_fatal)
    fatal();
}

int exits(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  if (!ready()) {
    complain(1);
    return -1;
  }
  return cuCtxPopCurrent(NULL);
}

int returns(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'returns' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+4]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+5]]:10: note: on other paths it is popped here
  if (!ready()) {
    complain(0);
    return -1;
  }
  return cuCtxPopCurrent(NULL);
}
