// A call with no body is no CUDA work, so it does not make a wrapper a leak.
//
// RUN: %check_cudactx %s

#include <cuda.h>

void compute(int steps);

void run(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'run' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:1: note: returning here without a pop
  compute(10);
  cuCtxSynchronize();
}

void enter(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  compute(10);
}
