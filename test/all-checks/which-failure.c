// A message names a failure exactly when the fault needs it.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <stdio.h>

int pops_first(CUcontext context, CUevent done) {
  cuCtxPushCurrent(context);
  CUresult state = cuEventQuery(done);
  cuCtxPopCurrent(NULL);
  return state != CUDA_ERROR_NOT_READY;
}

int busy_is_an_answer(CUcontext context, CUevent done) {
  cuCtxPushCurrent(context);
  // CHECK: :[[@LINE-1]]:3: warning: context 'context' pushed here is still on the stack when 'busy_is_an_answer' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:11: note: taking this branch
  // CHECK-NEXT: :[[@LINE+4]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+7]]:3: note: on other paths it is popped here
  switch (cuEventQuery(done)) {
  case CUDA_ERROR_NOT_READY:
    return 0;
  default:
    break;
  }
  cuCtxPopCurrent(NULL);
  return 1;
}

int logged_failure(CUcontext context, CUmodule *module, const char *path) {
  cuCtxPushCurrent(context);
  // CHECK: :[[@LINE-1]]:3: warning: context 'context' pushed here is still on the stack when 'logged_failure' returns, if 'cuModuleLoad' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+5]]:7: note: assuming 'cuModuleLoad' fails
  // CHECK-NEXT: :[[@LINE+5]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+5]]:3: note: on other paths it is popped here
  if (cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 8192))
    fputs("keeping the default stack\n", stderr);
  if (cuModuleLoad(module, path))
    return -1;
  cuCtxPopCurrent(NULL);
  return 0;
}

int needs_no_failure(CUcontext context, CUmodule *module, const char *path) {
  cuCtxPushCurrent(context);
  // CHECK: :[[@LINE-1]]:3: warning: context 'context' pushed here is still on the stack when 'needs_no_failure' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+5]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+5]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+6]]:3: note: on other paths it is popped here
  if (cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 8192))
    fputs("keeping the default stack\n", stderr);
  if (!path)
    return -1;
  cuModuleLoad(module, path);
  cuCtxPopCurrent(NULL);
  return 0;
}
