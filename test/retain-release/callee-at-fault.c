// A callee's release too many is reported there, and not at its caller's.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"

void step(void);

static void run(void) {
  CUcontext ctx;
  MUST(cuDevicePrimaryCtxRetain(&ctx, 0));
  step();
  cuDevicePrimaryCtxRelease(0);
  cuDevicePrimaryCtxRelease(0);
  // CHECK: :[[@LINE-1]]:3: warning: the primary context of device '0' is released here more often than it is retained; that fails, or takes another holder's reference [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE+6]]:3: note: through this call to 'run'
}

int main(void) {
  CUcontext ctx;
  MUST(cuDevicePrimaryCtxRetain(&ctx, 0));
  run();
  return cuDevicePrimaryCtxRelease(0);
}
