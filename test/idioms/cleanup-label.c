// A shared label can be wrong both ways.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int ready(void);

int past_the_pop(CUcontext ctx) {
  int result = -1;
  if (cuCtxPushCurrent(ctx))
  // CHECK: :[[@LINE-1]]:7: warning: context 'ctx' pushed here is still on the stack when 'past_the_pop' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+5]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+5]]:5: note: jumping from here
  // CHECK-NEXT: :[[@LINE+8]]:3: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+5]]:3: note: on other paths it is popped here
    goto done;
  if (!ready())
    goto done;
  result = 0;
  cuCtxPopCurrent(NULL);
done:
  return result;
}

int before_the_push(CUcontext ctx) {
  int result = -1;
  if (!ready())
    goto done;
  cuCtxPushCurrent(ctx);
  result = cuCtxSynchronize();
done:
  cuCtxPopCurrent(NULL);
  // CHECK: :[[@LINE-1]]:3: warning: this pop is reached without its push, so it removes the caller's context [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE-7]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE-7]]:5: note: jumping from here
  // CHECK-NEXT: :[[@LINE-7]]:3: note: on other paths the push is here
  return result;
}

int a_label_for_each(void) {
  CUcontext ctx;
  int result = -1;
  if (cuDevicePrimaryCtxRetain(&ctx, 0))
    goto done;
  if (cuCtxPushCurrent(ctx))
    goto release;
  if (!ready())
    goto pop;
  result = 0;
pop:
  cuCtxPopCurrent(NULL);
release:
  cuDevicePrimaryCtxRelease(0);
done:
  return result;
}

int one_label_and_a_flag(CUcontext ctx) {
  int pushed = 0;
  if (!ready() || cuCtxPushCurrent(ctx))
    goto done;
  pushed = 1;
  if (!ready())
    goto done;
  cuCtxSynchronize();
done:
  if (pushed)
    cuCtxPopCurrent(NULL);
  return pushed;
}
