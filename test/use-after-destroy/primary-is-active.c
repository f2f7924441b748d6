// A primary context that was active has another holder.
//
// RUN: %check_cudactx %s

#include <cuda.h>

static int is_running(CUdevice device) {
  unsigned flags;
  int state = 0;
  cuDevicePrimaryCtxGetState(device, &flags, &state);
  return state == 1;
}

size_t free_if_running(CUdevice device) {
  CUcontext primary;
  size_t unused = 0, total;
  if (is_running(device)) {
    cuDevicePrimaryCtxRetain(&primary, device);
    cuDevicePrimaryCtxRelease(device);
    cuCtxPushCurrent(primary);
    cuMemGetInfo(&unused, &total);
    cuCtxPopCurrent(NULL);
  }
  return unused;
}

size_t free_if_idle(CUdevice device) {
  CUcontext primary;
  size_t unused = 0, total;
  if (!is_running(device)) {
    cuDevicePrimaryCtxRetain(&primary, device);
    cuDevicePrimaryCtxRelease(device);
    cuCtxPushCurrent(primary);
    // CHECK: :[[@LINE-1]]:5: warning: 'cuCtxPushCurrent' uses the primary context after its last release, which fails and may crash [cudactx-use-after-destroy]
    // CHECK-NEXT: :[[@LINE-3]]:5: note: the last reference is released here
    cuMemGetInfo(&unused, &total);
    cuCtxPopCurrent(NULL);
  }
  return unused;
}
