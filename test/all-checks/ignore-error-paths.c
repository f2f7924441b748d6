// IgnoreErrorPaths drops what only happens after a call has failed.
//
// RUN: %check_cudactx %s --config="{CheckOptions: {cudactx-push-pop.IgnoreErrorPaths: true, cudactx-retain-release.IgnoreErrorPaths: true}}"

#include <cuda.h>

int after_a_failure(CUdeviceptr block) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, 0);
  cuCtxPushCurrent(ctx);
  if (cuMemsetD8(block, 0, 64) != CUDA_SUCCESS)
    return -1;
  cuCtxPopCurrent(NULL);
  cuDevicePrimaryCtxRelease(0);
  return 0;
}

int also_without_one(CUcontext ctx, CUdeviceptr block, size_t size) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'also_without_one' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+5]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+5]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+6]]:3: note: on other paths it is popped here
  if (cuCtxSynchronize() != CUDA_SUCCESS)
    return -1;
  if (size == 0)
    return 0;
  cuMemsetD8(block, 0, size);
  cuCtxPopCurrent(NULL);
  return 0;
}

// The option is not set for this check.
int another_check(void) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here is not destroyed when 'another_check' returns, if 'cuCtxSynchronize' fails [cudactx-context-leak]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: assuming 'cuCtxSynchronize' fails
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here with the handle lost
  // CHECK-NEXT: :[[@LINE+3]]:3: note: on other paths it is destroyed here
  if (cuCtxSynchronize() != CUDA_SUCCESS)
    return -1;
  cuCtxDestroy(ctx);
  return 0;
}
