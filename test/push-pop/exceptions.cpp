// An exception is an exit.
//
// RUN: %check_cudactx %s

#include <cuda.h>

bool ready();

static void upload() {
  if (!ready())
    throw 1;
}

void callee_throws(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'callee_throws' throws [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+2]]:3: note: an exception leaves here without a pop
  // CHECK-NEXT: :[[@LINE+2]]:3: note: on other paths it is popped here
  upload();
  cuCtxPopCurrent(nullptr);
}

bool handler_forgets(CUcontext ctx) {
  try {
    cuCtxPushCurrent(ctx);
    // CHECK: :[[@LINE-1]]:5: warning: context 'ctx' pushed here is still on the stack when 'handler_forgets' returns [cudactx-push-pop]
    // CHECK-NEXT: :[[@LINE+5]]:5: note: an exception is caught here
    // CHECK-NEXT: :[[@LINE+5]]:5: note: returning here without a pop
    // CHECK-NEXT: :[[@LINE+2]]:5: note: on other paths it is popped here
    upload();
    cuCtxPopCurrent(nullptr);
  } catch (int) {
    return false;
  }
  return true;
}

void handler_of_another_type(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'handler_of_another_type' throws [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:5: note: an exception leaves here without a pop
  // CHECK-NEXT: :[[@LINE+5]]:3: note: on other paths it is popped here
  try {
    upload();
  } catch (const char *) {
  }
  cuCtxPopCurrent(nullptr);
}

void handler_pops_and_rethrows(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  try {
    upload();
  } catch (...) {
    cuCtxPopCurrent(nullptr);
    throw;
  }
  cuCtxPopCurrent(nullptr);
}

void ends_the_process(CUcontext ctx) noexcept {
  cuCtxPushCurrent(ctx);
  upload();
  cuCtxPopCurrent(nullptr);
}
