// Runtime work wholly inside a created context works today: an advisory.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>

int main(void) {
  CUcontext ctx;
  void *block;
  cuInit(0);
  cuCtxCreate(&ctx, NULL, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here is used by the CUDA runtime; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
  // CHECK-NEXT: :[[@LINE+1]]:3: note: 'cudaMalloc' runs in the created context
  cudaMalloc(&block, 64);
  cudaMemset(block, 0, 64);
  cudaFree(block);
  cuCtxDestroy(ctx);
}
