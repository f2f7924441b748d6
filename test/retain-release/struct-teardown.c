// The function that ends a struct frees its stream and forgets its context.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"

struct session {
  CUcontext ctx;
  CUstream stream;
};

void session_init(struct session *s) {
  MUST(cuDevicePrimaryCtxRetain(&s->ctx, 0));
  // CHECK: :[[@LINE-1]]:8: warning: primary context 's->ctx' retained here is not released by 'session_destroy' [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE+6]]:6: note: 'session_destroy' frees what was made in it, and leaves it behind
  MUST(cuCtxPushCurrent(s->ctx));
  MUST(cuStreamCreate(&s->stream, 0));
  MUST(cuCtxPopCurrent(NULL));
}

void session_destroy(struct session *s) { cuStreamDestroy(s->stream); }
