// A thread's stack ends with the thread.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <thread>

bool more();

void *posix_worker(void *ctx) {
  cuCtxPushCurrent(static_cast<CUcontext>(ctx));
  while (more())
    if (cuCtxSynchronize() != CUDA_SUCCESS)
      return nullptr;
  cuCtxPopCurrent(nullptr);
  return nullptr;
}

static void worker(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  while (more())
    cuCtxSynchronize();
}

void start(CUcontext ctx) { std::thread(worker, ctx).detach(); }

static void serve(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  cuCtxSynchronize();
}

void *entry_with_a_helper(void *ctx) {
  serve(static_cast<CUcontext>(ctx));
  return nullptr;
}
