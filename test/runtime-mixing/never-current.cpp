// A private context that is not current for any runtime work.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>

void popped_first() {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  cuCtxPopCurrent(nullptr);
  cudaDeviceSynchronize();
  cuCtxDestroy(ctx);
}

void destroyed_first() {
  CUcontext ctx;
  cudaDeviceSynchronize();
  cuCtxCreate(&ctx, nullptr, 0, 0);
  cuCtxSynchronize();
  cuCtxDestroy(ctx);
  cudaDeviceSynchronize();
}

void primary_on_top() {
  CUcontext own, primary;
  cuCtxCreate(&own, nullptr, 0, 0);
  cuDevicePrimaryCtxRetain(&primary, 0);
  cuCtxPushCurrent(primary);
  cudaDeviceSynchronize();
  cuCtxPopCurrent(nullptr);
  cuDevicePrimaryCtxRelease(0);
  cuCtxDestroy(own);
}

void one_or_the_other(bool use_driver) {
  CUcontext ctx = nullptr;
  if (use_driver)
    cuCtxCreate(&ctx, nullptr, 0, 0);
  if (use_driver)
    cuCtxSynchronize();
  else
    cudaDeviceSynchronize();
  if (ctx)
    cuCtxDestroy(ctx);
}

void runtime_as_fallback() {
  CUcontext ctx;
  if (cuCtxCreate(&ctx, nullptr, 0, 0) != CUDA_SUCCESS) {
    cudaDeviceSynchronize();
    return;
  }
  cuCtxDestroy(ctx);
}
