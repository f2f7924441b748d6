// One fault gets one warning, however it is instantiated or called.
//
// RUN: %check_cudactx %s

#include <cuda.h>

template <typename T> bool clear(CUcontext ctx, CUdeviceptr block) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'clear' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+4]]:3: note: on other paths it is popped here
  if (!block)
    return false;
  cuMemsetD8(block, 0, sizeof(T));
  cuCtxPopCurrent(nullptr);
  return true;
}

void first(CUcontext ctx, CUdeviceptr block) { clear<int>(ctx, block); }

void second(CUcontext ctx, CUdeviceptr block) {
  cuCtxPushCurrent(ctx);
  clear<double>(ctx, block);
  cuCtxPopCurrent(nullptr);
}
