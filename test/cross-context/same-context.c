// Two handles that are, or may be, one context.
//
// RUN: %check_cudactx %s

#include <cuda.h>

static void record_across(CUcontext first, CUcontext second) {
  CUevent event;
  cuCtxPushCurrent(first);
  cuEventCreate(&event, 0);
  cuCtxPopCurrent(NULL);
  cuCtxPushCurrent(second);
  cuEventRecord(event, NULL);
  cuEventDestroy(event);
  cuCtxPopCurrent(NULL);
}

void unknown(CUcontext first, CUcontext second) {
  record_across(first, second);
}

void two_retains(CUdevice dev) {
  CUcontext first, second;
  cuDevicePrimaryCtxRetain(&first, dev);
  cuDevicePrimaryCtxRetain(&second, dev);
  record_across(first, second);
  cuDevicePrimaryCtxRelease(dev);
  cuDevicePrimaryCtxRelease(dev);
}
