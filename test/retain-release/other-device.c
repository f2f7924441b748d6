// Releasing another device is one fault, and only if the two provably differ.
//
// RUN: %check_cudactx %s

#include <cuda.h>

void provably(void) {
  CUdevice first, second;
  CUcontext ctx;
  cuDeviceGet(&first, 0);
  cuDeviceGet(&second, 1);
  cuDevicePrimaryCtxRetain(&ctx, first);
  cuDevicePrimaryCtxRelease(second);
  // CHECK: :[[@LINE-1]]:3: warning: the primary context of device 'second' is released here but device 0 was retained; that fails, or takes another holder's reference [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE-3]]:3: note: the retain is here
}

void perhaps_the_same(CUdevice first, CUdevice second) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, first);
  cuDevicePrimaryCtxRelease(second);
}

void asked_of_the_context(CUdevice dev) {
  CUcontext ctx;
  CUdevice current;
  cuDevicePrimaryCtxRetain(&ctx, dev);
  cuCtxPushCurrent(ctx);
  cuCtxGetDevice(&current);
  cuCtxPopCurrent(NULL);
  cuDevicePrimaryCtxRelease(current);
}
