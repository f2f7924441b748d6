// The set-up and its free function share nothing but a void pointer.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DNO_FREE_FUNCTION

#include <cuda.h>
#include <stdlib.h>

struct scaler {
  CUdevice device;
  CUcontext ctx;
};

int scaler_new(void **handle, CUdevice device) {
  struct scaler *s = malloc(sizeof *s);
  if (!s)
    return -1;
  s->device = device;
  if (cuDevicePrimaryCtxRetain(&s->ctx, device)) {
  // CHECK: :[[@LINE-1]]:7: warning: primary context 's->ctx' retained here is not released by 'scaler_bye' [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE+9]]:6: note: 'scaler_bye' frees the object that holds it, and leaves it behind
    free(s);
    return -1;
  }
  *handle = s;
  return 0;
}

#ifndef NO_FREE_FUNCTION
void scaler_bye(void *handle) {
  struct scaler *s = handle;
#ifdef CORRECT
  cuDevicePrimaryCtxRelease(s->device);
#endif
  free(s);
}
#endif
