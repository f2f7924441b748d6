// A kernel launched after the create sees a fresh copy of the variable.
//
// RUN: %check_cudactx %s --config="{CheckOptions: {cudactx-runtime-mixing.OnlyHazards: true}}"

#include <cuda.h>

__constant__ float scale;
__global__ void apply(float *data) { *data *= scale; }

void run(float *data, float factor) {
  CUcontext ctx;
  cudaMemcpyToSymbol(scale, &factor, sizeof factor);
  cuCtxCreate(&ctx, nullptr, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here has its own copy of every __device__ variable, so the runtime loses the values from before it [cudactx-runtime-mixing]
  // CHECK-NEXT: :[[@LINE-3]]:3: note: 'cudaMemcpyToSymbol' runs in the primary context
  // CHECK-NEXT: :[[@LINE+1]]:3: note: 'apply' runs in the created context
  apply<<<1, 1>>>(data);
  cuCtxDestroy(ctx);
}
