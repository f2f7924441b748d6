// A teardown releases itself, and again through a helper.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

struct session {
  CUdevice gpu;
  CUcontext ctx;
};

int session_open(struct session *s, CUdevice gpu) {
  s->gpu = gpu;
  return cuDevicePrimaryCtxRetain(&s->ctx, gpu);
}

static void let_go(struct session *s) { cuDevicePrimaryCtxRelease(s->gpu); }

void session_close(struct session *s) {
  let_go(s);
#ifndef CORRECT
  cuDevicePrimaryCtxRelease(s->gpu);
  // CHECK: :[[@LINE-1]]:3: warning: the primary context of device 's->gpu' is released here more often than it is retained; that fails, or takes another holder's reference [cudactx-retain-release]
#endif
}
