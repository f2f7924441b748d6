// A push amid other work that no caller undoes.
//
// RUN: %check_cudactx %s

#include <cuda.h>

size_t free_memory(CUcontext ctx) {
  size_t available, total;
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'free_memory' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+2]]:3: note: returning here without a pop
  cuMemGetInfo(&available, &total);
  return available;
}

class Buffer {
public:
  Buffer(CUcontext ctx, CUdeviceptr block) : ctx(ctx), block(block) {}
  ~Buffer() {
    cuCtxPushCurrent(ctx);
    // CHECK: :[[@LINE-1]]:5: warning: context 'ctx' pushed here is still on the stack when 'Buffer::~Buffer' returns [cudactx-push-pop]
    // CHECK-NEXT: :[[@LINE+2]]:3: note: returning here without a pop
    cuMemFree(block);
  }

private:
  CUcontext ctx;
  CUdeviceptr block;
};

void pushed_again_for_popped(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'pushed_again_for_popped' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:1: note: returning here without a pop
  cuCtxSynchronize();
  cuCtxPushCurrent(ctx);
}
