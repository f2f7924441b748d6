// A release that has no retain to match.
//
// RUN: %check_cudactx %s

#include <cuda.h>

void twice(CUdevice dev) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, dev);
  cuDevicePrimaryCtxRelease(dev);
  cuDevicePrimaryCtxRelease(dev);
  // CHECK: :[[@LINE-1]]:3: warning: the primary context of device 'dev' is released here more often than it is retained; that fails, or takes another holder's reference [cudactx-retain-release]
}

int after_a_failed_retain(CUdevice dev) {
  CUcontext ctx;
  unsigned version = 0;
  if (cuDevicePrimaryCtxRetain(&ctx, dev) != CUDA_SUCCESS)
    goto done;
  cuCtxGetApiVersion(ctx, &version);
done:
  cuDevicePrimaryCtxRelease(dev);
  // CHECK: :[[@LINE-1]]:3: warning: the primary context of device 'dev' is released here on a path that has not retained it; that fails, or takes another holder's reference, if 'cuDevicePrimaryCtxRetain' fails [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE-6]]:7: note: on other paths it is retained here
  // CHECK-NEXT: :[[@LINE-7]]:7: note: assuming 'cuDevicePrimaryCtxRetain' fails
  // CHECK-NEXT: :[[@LINE-7]]:5: note: jumping from here
  return version;
}

void only_if_none_is_current(CUdevice dev) {
  CUcontext ctx;
  cuCtxGetCurrent(&ctx);
  if (!ctx)
    cuDevicePrimaryCtxRetain(&ctx, dev);
  cuCtxPushCurrent(ctx);
  cuCtxSynchronize();
  cuCtxPopCurrent(NULL);
  cuDevicePrimaryCtxRelease(dev);
  // CHECK: :[[@LINE-1]]:3: warning: the primary context of device 'dev' is released here on a path that has not retained it; that fails, or takes another holder's reference [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE-6]]:5: note: on other paths it is retained here
}
