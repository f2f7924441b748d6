// Functions that only retain or only release are judged by their callers.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int work(void);

void gpu_ref(CUdevice dev) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, dev);
}

void gpu_unref(CUdevice dev) { cuDevicePrimaryCtxRelease(dev); }

void balanced(CUdevice dev) {
  gpu_ref(dev);
  work();
  gpu_unref(dev);
}

void unbalanced(CUdevice dev) {
  gpu_ref(dev);
  // CHECK: :[[@LINE-1]]:3: warning: primary context 'ctx' retained here is not released when 'unbalanced' returns, if 'work' fails [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE-14]]:3: note: 'cuDevicePrimaryCtxRetain' is called here
  // CHECK-NEXT: :[[@LINE+3]]:7: note: assuming 'work' fails
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here without the release
  // CHECK-NEXT: :[[@LINE+3]]:3: note: on other paths it is released here
  if (work() < 0)
    return;
  gpu_unref(dev);
}
