// No code ever stores a created context in the field.
//
// RUN: %check_cudactx %s

#include <cuda.h>

struct session {
  CUdevice dev;
  CUcontext ctx;
};

int session_open(struct session *s) {
  return cuDevicePrimaryCtxRetain(&s->ctx, s->dev);
}

void session_close(struct session *s) {
  cuCtxDestroy(s->ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 's->ctx' is a primary context; destroying it fails and releases nothing [cudactx-destroy-unowned]
  // CHECK-NEXT: :[[@LINE-6]]:10: note: it comes from 'cuDevicePrimaryCtxRetain' here
}
