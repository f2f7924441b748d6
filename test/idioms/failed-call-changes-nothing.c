// A call that turns out to have failed has had no effect.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"

static int work_in(CUcontext ctx) {
  CUcontext before;
  cuCtxGetCurrent(&before);
  if (cuCtxSetCurrent(ctx) != CUDA_SUCCESS)
    return -1;
  cuCtxSynchronize();
  return cuCtxSetCurrent(before);
}

void failed_set(CUcontext other) {
  CUcontext own;
  MUST(cuCtxCreate(&own, NULL, 0, 0));
  work_in(other);
  cuCtxDestroy(own);
}

void failed_destroy(void) {
  CUcontext own;
  MUST(cuCtxCreate(&own, NULL, 0, 0));
  if (cuCtxDestroy(own) != CUDA_SUCCESS)
    cuCtxDestroy(own);
}

int failed_set_skips_the_pop(CUcontext ctx, CUcontext other) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'failed_set_skips_the_pop' returns, if 'cuCtxSetCurrent' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: assuming 'cuCtxSetCurrent' fails
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+3]]:10: note: on other paths it is popped here
  if (cuCtxSetCurrent(other) != CUDA_SUCCESS)
    return -1;
  return cuCtxPopCurrent(NULL);
}
