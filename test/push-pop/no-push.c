// A pop that has no push takes the caller's context.
//
// RUN: %check_cudactx %s

#include <cuda.h>

void push_is_conditional(CUcontext ctx) {
  CUcontext current;
  cuCtxGetCurrent(&current);
  if (current != ctx)
    cuCtxPushCurrent(ctx);
  cuCtxSynchronize();
  cuCtxPopCurrent(NULL);
  // CHECK: :[[@LINE-1]]:3: warning: this pop is reached without its push, so it removes the caller's context [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE-5]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE-5]]:5: note: on other paths the push is here
}

void popped_twice(CUcontext ctx, int sync) {
  cuCtxPushCurrent(ctx);
  if (sync) {
    cuCtxSynchronize();
    cuCtxPopCurrent(NULL);
  }
  cuCtxPopCurrent(NULL);
  // CHECK: :[[@LINE-1]]:3: warning: this pop is reached without its push, so it removes the caller's context [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE-6]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE-8]]:3: note: on other paths the push is here
}

void destroy_already_popped(void) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, 0);
  cuCtxSynchronize();
  cuCtxDestroy(ctx);
  cuCtxPopCurrent(NULL);
  // CHECK: :[[@LINE-1]]:3: warning: this pop has no push, so it removes the caller's context [cudactx-push-pop]
}
