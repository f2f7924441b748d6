// A second attempt that succeeds must be kept.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int keeps_it(CUcontext *out, CUdevice device) {
  CUcontext ctx;
  CUresult err = cuCtxCreate(&ctx, NULL, CU_CTX_SCHED_BLOCKING_SYNC, device);
  if (err)
    err = cuCtxCreate(&ctx, NULL, 0, device);
  if (err)
    return -1;
  cuCtxPopCurrent(NULL);
  *out = ctx;
  return 0;
}

int tests_the_first_result(CUcontext *out, CUdevice device) {
  CUcontext ctx;
  CUresult err = cuCtxCreate(&ctx, NULL, CU_CTX_SCHED_BLOCKING_SYNC, device);
  if (err)
    cuCtxCreate(&ctx, NULL, 0, device);
    // CHECK: :[[@LINE-1]]:5: warning: context 'ctx' created here is not destroyed when 'tests_the_first_result' returns, if 'cuCtxCreate' fails [cudactx-context-leak]
    // CHECK-NEXT: :[[@LINE-4]]:18: note: assuming 'cuCtxCreate' fails
    // CHECK-NEXT: :[[@LINE+2]]:5: note: returning here with the handle lost
  if (err)
    return -1;
  cuCtxPopCurrent(NULL);
  *out = ctx;
  return 0;
}
