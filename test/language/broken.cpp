// RUN: not %tidy %s -- %cuda_flags 2>&1 | FileCheck %s --implicit-check-not=warning:
// An error silences its function and what depends on it, and nothing else.
#include <cuda.h>

bool step();

void misspelled(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  if (step()) {
    popTheContext();
    return;
  }
  cuCtxPopCurrent(nullptr);
}

void dropped(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  if (step()) {
    cuCtxPopCurrent(nullptr;
    return;
  }
  cuCtxPopCurrent(nullptr);
}

void unknown_guard(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  if (step()) {
    PopAtExit pop;
    return;
  }
  cuCtxPopCurrent(nullptr);
}

static void leave() { cuCtxPopCurrent(nowhere); }

void calls_a_broken_function(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  if (step())
    return leave();
  cuCtxPopCurrent(nullptr);
}

void sound(CUcontext ctx) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  cuCtxPushCurrent(ctx);
  if (step())
    return;
  cuCtxPopCurrent(nullptr);
}
