// A release-only wrapper that has its own partner excuses no other retain.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"

void step(void);
unsigned version;

static void hold(CUcontext *ctx) { MUST(cuDevicePrimaryCtxRetain(ctx, 0)); }
static void let_go(void) { cuDevicePrimaryCtxRelease(0); }

void paired(void) {
  CUcontext ctx;
  hold(&ctx);
  step();
  let_go();
}

void leaks(void) {
  CUcontext ctx;
  MUST(cuDevicePrimaryCtxRetain(&ctx, 0));
  // CHECK: :[[@LINE-1]]:8: warning: primary context 'ctx' retained here is never released, so each call of 'leaks' leaks a reference [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE+2]]:1: note: returning here without a release
  cuCtxGetApiVersion(ctx, &version);
}
