// Only the last exit hands on the object that holds the reference.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>
#include <stdlib.h>

struct session {
  CUcontext ctx;
};

int session_open(CUdevice gpu, int size, struct session **out) {
  struct session *s = malloc(sizeof *s);
  if (cuDevicePrimaryCtxRetain(&s->ctx, gpu)) {
  // CHECK: :[[@LINE-1]]:7: warning: primary context 's->ctx' retained here is not released when 'session_open' returns [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE+5]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+8]]:5: note: returning here without the release
    free(s);
    return -1;
  }
  if (size < 0) {
#ifdef CORRECT
    cuDevicePrimaryCtxRelease(gpu);
#endif
    return -1;
  }
  *out = s;
  return 0;
}
