// One method creates the context and another makes it current for the runtime.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>

class Engine {
public:
  void open() {
    cuCtxCreate(&ctx, nullptr, 0, 0);
    // CHECK: :[[@LINE-1]]:5: warning: context 'ctx' created here is used by the CUDA runtime; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
    // CHECK-NEXT: :[[@LINE+5]]:5: note: 'cudaDeviceSynchronize' runs in the created context
    cuCtxPopCurrent(nullptr);
  }
  void wait() {
    cuCtxPushCurrent(ctx);
    cudaDeviceSynchronize();
    cuCtxPopCurrent(nullptr);
  }
  void close() { cuCtxDestroy(ctx); }

private:
  CUcontext ctx = nullptr;
};
