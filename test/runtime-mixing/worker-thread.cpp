// The context is only current for the runtime on another thread.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <thread>

int main() {
  CUcontext ctx;
  cuInit(0);
  cuCtxCreate(&ctx, nullptr, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here is used by the CUDA runtime; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
  // CHECK-NEXT: :[[@LINE+3]]:5: note: 'cudaDeviceSynchronize' runs in the created context
  std::thread worker([ctx] {
    cuCtxSetCurrent(ctx);
    cudaDeviceSynchronize();
  });
  worker.join();
  cuCtxDestroy(ctx);
}
