// RUN: %check_cudactx %s -- -isystem %S/Inputs/system
#include <cuda.h>
#include <scope_exit.h>

bool step();

void deferred(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  vendor::scope_exit pop([] { cuCtxPopCurrent(nullptr); });
  if (step())
    return;
  cuCtxSynchronize();
}

void cancelled(CUcontext ctx) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  cuCtxPushCurrent(ctx);
  vendor::scope_exit pop([] { cuCtxPopCurrent(nullptr); });
  if (step())
    pop.cancel();
}
