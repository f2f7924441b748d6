// Callers that push for themselves do not rely on a helper's push.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"

static void read_device(CUcontext ctx, CUdevice *dev) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'read_device' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+2]]:1: note: returning here without a pop
  cuCtxGetDevice(dev);
}

static void clear(CUcontext ctx, CUdeviceptr data) {
  cuCtxPushCurrent(ctx);
  cuMemsetD8(data, 0, 1);
  cuCtxPopCurrent(nullptr);
}

struct Converter {
  Converter(CUcontext ctx, CUdeviceptr data) {
    read_device(ctx, &dev);
    clear(ctx, data);
  }
  CUdevice dev;
};
