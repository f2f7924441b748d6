// The work that a push is for may be out of sight.
//
// RUN: %check_cudactx %s

#include <cuda.h>

void compute(int steps);
void trace(const char *what);

void run(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'run' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+2]]:1: note: returning here without a pop
  compute(10);
}

void enter(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  trace("entered");
}
