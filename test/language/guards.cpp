// RUN: %check_cudactx %s
// RUN: %check_cudactx %s -- -std=c++20
#include "Inputs/guard.h"

bool step();

void every_exit(CUcontext ctx) {
  while (step()) {
    Guard guard(ctx);
    if (step())
      break;
    if (step())
      goto out;
    if (step())
      return;
  }
out:;
}

static Guard enter(CUcontext ctx) { return Guard(ctx); }

struct Derived : Guard {
  using Guard::Guard;
};

struct Holder {
  CUcontext ctx;
  Guard guard{ctx};
};

int main() {
  CUcontext ctx;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&ctx, 0);
  {
    const Guard &extended = enter(ctx);
    cuCtxSynchronize();
  }
  {
    Derived inherited(ctx);
    cuCtxSynchronize();
  }
  {
    Holder aggregate{ctx};
    cuCtxSynchronize();
  }
  enter(ctx), cuCtxSynchronize();
  Guard *heap = new Guard(ctx);
  cuCtxSynchronize();
  delete heap;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-no-current-context]
  cuCtxSynchronize();
}

void unnamed(CUcontext ctx) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  Guard{ctx};
  cuCtxSynchronize();
}
