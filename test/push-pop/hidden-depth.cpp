// A lock that keeps its depth out of sight pushes and pops in step.
//
// RUN: %check_cudactx %s

#include <cuda.h>

unsigned long slot_read(int key);
void slot_write(int key, unsigned long value);

static void enter(CUcontext ctx) {
  unsigned long depth = slot_read(1);
  if (depth == 0)
    cuCtxPushCurrent(ctx);
  slot_write(1, depth + 1);
}

static void leave() {
  unsigned long depth = slot_read(1) - 1;
  if (depth == 0)
    cuCtxPopCurrent(nullptr);
  slot_write(1, depth);
}

void waits(CUcontext ctx) {
  enter(ctx);
  cuCtxSynchronize();
  leave();
}

void pushes_for_certain(CUcontext ctx, bool skip) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'pushes_for_certain' returns [cudactx-push-pop]
  if (skip)
    return;
  cuCtxPopCurrent(nullptr);
}
