// Pops too many that runtime work, a thread or a failed push could hide.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>

struct Scratch {
  explicit Scratch(CUcontext ctx) {
    cuCtxPushCurrent(ctx);
    cudaMalloc(&memory, 64);
  }
  ~Scratch() {
    cudaFree(memory);
    cuCtxPopCurrent(nullptr);
    cuCtxPopCurrent(nullptr);
    // CHECK: :[[@LINE-1]]:5: warning: this pop is reached without its push, so it removes the caller's context [cudactx-push-pop]
    // CHECK-NEXT: :[[@LINE-8]]:5: note: on other paths the push is here
  }
  void *memory;
};

void *worker(void *ctx) {
  cuCtxPushCurrent(static_cast<CUcontext>(ctx));
  return nullptr;
}

void twice(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  cuCtxSynchronize();
  cuCtxPopCurrent(nullptr);
  cuCtxPopCurrent(nullptr);
  // CHECK: :[[@LINE-1]]:3: warning: this pop has no push, so it removes the caller's context [cudactx-push-pop]
}

struct Session {
  bool enter(CUcontext ctx) {
    if (cuCtxPushCurrent(ctx) == CUDA_SUCCESS)
      return true;
    cuCtxPopCurrent(nullptr);
    // CHECK: :[[@LINE-1]]:5: warning: this pop is reached without its push, so it removes the caller's context, if 'cuCtxPushCurrent' fails [cudactx-push-pop]
    // CHECK-NEXT: :[[@LINE-4]]:9: note: assuming 'cuCtxPushCurrent' fails
    // CHECK-NEXT: :[[@LINE-5]]:9: note: on other paths the push is here
    return false;
  }
};
