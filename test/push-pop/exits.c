// Exits that disagree about the depth of the stack.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int ready(void);

int early_return(CUcontext ctx, CUdeviceptr block) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'early_return' returns, if 'cuMemsetD8' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: assuming 'cuMemsetD8' fails
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+3]]:3: note: on other paths it is popped here
  if (cuMemsetD8(block, 0, 64) != CUDA_SUCCESS)
    return -1;
  cuCtxPopCurrent(NULL);
  return 0;
}

int many_exits_one_warning(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'many_exits_one_warning' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+7]]:3: note: on other paths it is popped here
  if (!ready())
    return 1;
  if (!ready())
    return 2;
  if (!ready())
    return 3;
  cuCtxPopCurrent(NULL);
  return 0;
}

void break_in_a_loop(CUcontext *all, int count) {
  for (int i = 0; i < count; ++i) {
    cuCtxPushCurrent(all[i]);
    // CHECK: :[[@LINE-1]]:5: warning: context 'all[i]' pushed here is still on the stack when 'break_in_a_loop' returns [cudactx-push-pop]
    // CHECK-NEXT: :[[@LINE+4]]:9: note: taking this branch
    // CHECK-NEXT: :[[@LINE+4]]:7: note: jumping from here
    // CHECK-NEXT: :[[@LINE+6]]:1: note: returning here without a pop
    // CHECK-NEXT: :[[@LINE+3]]:5: note: on other paths it is popped here
    if (!ready())
      break;
    cuCtxPopCurrent(NULL);
  }
}

int inner_push_fails(CUcontext outer, CUcontext inner) {
  if (cuCtxPushCurrent(outer) != CUDA_SUCCESS)
  // CHECK: :[[@LINE-1]]:7: warning: context 'outer' pushed here is still on the stack when 'inner_push_fails' returns, if 'cuCtxPushCurrent' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+4]]:7: note: assuming 'cuCtxPushCurrent' fails
  // CHECK-NEXT: :[[@LINE+4]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+5]]:3: note: on other paths it is popped here
    return -1;
  if (cuCtxPushCurrent(inner) != CUDA_SUCCESS)
    return -1;
  cuCtxPopCurrent(NULL);
  cuCtxPopCurrent(NULL);
  return 0;
}
