// A helper turns the result into the project's own error code.
//
// RUN: %check_cudactx %s

#include <cuda.h>

static int convert(CUresult status) { return status == CUDA_SUCCESS ? 0 : -5; }
int unseen_convert(void *log, CUresult status);

int tests_the_push(CUcontext ctx) {
  int error = convert(cuCtxPushCurrent(ctx));
  if (error < 0)
    return error;
  error = convert(cuCtxSynchronize());
  cuCtxPopCurrent(NULL);
  return error;
}

int reuses_the_variable(CUcontext ctx) {
  int error = convert(cuCtxPushCurrent(ctx));
  // CHECK: :[[@LINE-1]]:23: warning: context 'ctx' pushed here is still on the stack when 'reuses_the_variable' returns, if 'cuCtxSynchronize' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+5]]:19: note: assuming 'cuCtxSynchronize' fails
  // CHECK-NEXT: :[[@LINE+6]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+6]]:18: note: on other paths it is popped here
  if (error < 0)
    return error;
  error = convert(cuCtxSynchronize());
  if (error < 0)
    return error;
  return convert(cuCtxPopCurrent(NULL));
}

int no_body_in_sight(void *log, CUcontext ctx) {
  if (!unseen_convert(log, cuCtxPushCurrent(ctx)))
    return -1;
  cuCtxSynchronize();
  cuCtxPopCurrent(NULL);
  return 0;
}

int no_body_and_a_leak(void *log, CUcontext ctx) {
  if (unseen_convert(log, cuCtxPushCurrent(ctx)))
  // CHECK: :[[@LINE-1]]:27: warning: context 'ctx' pushed here is still on the stack when 'no_body_and_a_leak' returns, if 'cuCtxSynchronize' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+4]]:27: note: assuming 'cuCtxSynchronize' fails
  // CHECK-NEXT: :[[@LINE+4]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+4]]:3: note: on other paths it is popped here
    return -1;
  if (unseen_convert(log, cuCtxSynchronize()))
    return -1;
  cuCtxPopCurrent(NULL);
  return 0;
}
