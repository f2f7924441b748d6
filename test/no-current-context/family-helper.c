// The warning is at the entry's call of a helper that others use rightly.
//
// RUN: %check_cudactx %s

#include <cuda.h>

struct canvas {
  CUcontext ctx;
  CUdeviceptr pixels;
};

static void wipe(CUdeviceptr pixels) {
  cuMemsetD8(pixels, 0, 64);
  cuCtxSynchronize();
}

void canvas_clear(struct canvas *c) {
  cuCtxPushCurrent(c->ctx);
  wipe(c->pixels);
  cuCtxPopCurrent(NULL);
}

void canvas_reset(struct canvas *c) {
  wipe(c->pixels);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuMemsetD8' fails unless the caller has a context current, as 'canvas_reset' does not make 'canvas::ctx' current for it [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE-13]]:3: note: 'cuMemsetD8' is called here
  // CHECK-NEXT: :[[@LINE-9]]:3: note: 'canvas_clear' makes it current here
}
