// A launch is runtime work, in a template too, and is reported once.
//
// RUN: %check_cudactx %s

#include <cuda.h>

template <typename T> __global__ void fill(T *data) { *data = 1; }

template <typename T> void run(T *data) {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here is used by the CUDA runtime; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
  // CHECK-NEXT: :[[@LINE+1]]:3: note: 'fill' runs in the created context
  fill<<<1, 1>>>(data);
  cuCtxDestroy(ctx);
}

void both(int *a, float *b) {
  run(a);
  run(b);
}
