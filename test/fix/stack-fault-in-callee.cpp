// A callee's missing pop decides whether the destroy pops, so the fix is unsafe.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>

static int helper(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'helper' returns
  if (cudaDeviceSynchronize())
    return -1;
  cuCtxPopCurrent(nullptr);
  return 0;
}

void run() {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here is used by the CUDA runtime
  // CHECK: note: unsafe fix: {{.*}} the pushes and pops do not add up here
  helper(ctx);
  cuCtxPopCurrent(nullptr);
  cuCtxDestroy(ctx);
}
