// The note for a return or goto inside a macro is at the macro's use.
//
// RUN: %check_cudactx %s

#include <cuda.h>

#define TRY(call)                                                              \
  do {                                                                         \
    CUresult status = (call);                                                  \
    if (status != CUDA_SUCCESS)                                                \
      return status;                                                           \
  } while (0)

#define OR_FAIL(call)                                                          \
  if ((call) != CUDA_SUCCESS)                                                  \
  goto fail

CUresult returns(CUcontext ctx) {
  TRY(cuCtxPushCurrent(ctx));
  // CHECK: :[[@LINE-1]]:7: warning: context 'ctx' pushed here is still on the stack when 'returns' returns, if 'cuCtxSynchronize' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: assuming 'cuCtxSynchronize' fails
  // CHECK-NEXT: :[[@LINE+2]]:3: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+2]]:7: note: on other paths it is popped here
  TRY(cuCtxSynchronize());
  TRY(cuCtxPopCurrent(NULL));
  return CUDA_SUCCESS;
}

int jumps(CUcontext ctx) {
  OR_FAIL(cuCtxPushCurrent(ctx));
  // CHECK: :[[@LINE-1]]:11: warning: context 'ctx' pushed here is still on the stack when 'jumps' returns, if 'cuCtxSynchronize' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+4]]:11: note: assuming 'cuCtxSynchronize' fails
  // CHECK-NEXT: :[[@LINE+3]]:3: note: jumping from here
  // CHECK-NEXT: :[[@LINE+6]]:3: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+2]]:11: note: on other paths it is popped here
  OR_FAIL(cuCtxSynchronize());
  OR_FAIL(cuCtxPopCurrent(NULL));
  return 0;
fail:
  return -1;
}
