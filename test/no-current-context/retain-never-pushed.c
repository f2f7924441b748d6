// What a call makes outlives a retain that is never pushed.
//
// RUN: %check_cudactx %s

#include <cuda.h>

void load(CUdevice gpu, CUmodule *module, const void *image) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, gpu);
  cuModuleLoadData(module, image);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuModuleLoadData' fails unless the caller has a context current, as the one that is retained for it is never pushed [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE-3]]:3: note: retaining a context does not make it current
  cuDevicePrimaryCtxRelease(gpu);
}

void keeps_callers_alive(CUdevice gpu, CUdeviceptr row) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, gpu);
  cuMemsetD8(row, 0, 64);
  cuDevicePrimaryCtxRelease(gpu);
}

void compares(CUdevice gpu, CUcontext given, CUdeviceptr *row) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, gpu);
  if (ctx == given)
    cuMemAlloc(row, 64);
  cuDevicePrimaryCtxRelease(gpu);
}
