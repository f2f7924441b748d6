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

static CUevent mark(CUdevice device) {
  CUcontext primary;
  CUevent event;
  cuDevicePrimaryCtxRetain(&primary, device);
  cuCtxPushCurrent(primary);
  cuEventCreate(&event, CU_EVENT_DEFAULT);
  cuEventRecord(event, NULL);
  cuCtxPopCurrent(NULL);
  cuDevicePrimaryCtxRelease(device);
  return event;
}

void wait_if_running(CUdevice device) {
  if (is_running(device))
    cuEventSynchronize(mark(device));
}

void wait_if_idle(CUdevice device) {
  if (!is_running(device))
    cuEventSynchronize(mark(device));
    // CHECK: :[[@LINE-1]]:5: warning: 'cuEventSynchronize' uses event 'event' after the last release of its context, which fails and may crash [cudactx-use-after-destroy]
    // CHECK-NEXT: :[[@LINE-16]]:3: note: it is made here
    // CHECK-NEXT: :[[@LINE-3]]:24: note: through this call to 'mark'
    // CHECK-NEXT: :[[@LINE-15]]:3: note: the last reference is released here
}
