// The thread that meets a parallel region runs it too.
//
// RUN: %check_cudactx %s -- -fopenmp
#include <cuda.h>

void skips_pop(CUcontext ctx, CUdeviceptr tile, bool is_empty) {
#pragma omp parallel
  {
    cuCtxPushCurrent(ctx);
    // CHECK: :[[@LINE-1]]:5: warning: context 'ctx' pushed here is still on the stack when 'skips_pop' returns [cudactx-push-pop]
    // CHECK-NEXT: :[[@LINE+3]]:9: note: taking this branch
    // CHECK-NEXT: :[[@LINE+7]]:1: note: returning here without a pop
    // CHECK-NEXT: :[[@LINE+3]]:7: note: on other paths it is popped here
    if (!is_empty) {
      cuMemsetD8(tile, 0, 64);
      cuCtxPopCurrent(nullptr);
    }
  }
}

void balanced(CUcontext ctx, const CUdeviceptr *tiles, int count) {
#pragma omp parallel for
  for (int i = 0; i < count; ++i) {
    cuCtxPushCurrent(ctx);
#pragma omp critical
    cuMemsetD8(tiles[i], 0, 64);
    cuCtxPopCurrent(nullptr);
  }
}
