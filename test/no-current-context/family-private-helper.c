// A helper that only one entry uses is no sibling of that entry.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

struct canvas {
  CUcontext ctx;
  CUdeviceptr pixels;
};

#ifdef CORRECT
static
#endif
void wipe(struct canvas *c) {
  cuCtxPushCurrent(c->ctx);
  cuMemsetD8(c->pixels, 0, 64);
  cuCtxPopCurrent(NULL);
}

void canvas_export(struct canvas *c, CUdeviceptr callers) {
  wipe(c);
  cuMemsetD8(callers, 0, 64);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuMemsetD8' fails unless the caller has a context current, as 'canvas_export' does not make 'canvas::ctx' current for it [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE-9]]:3: note: 'wipe' makes it current here
}
