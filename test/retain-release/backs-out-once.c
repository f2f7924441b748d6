// A set-up backs out after one failure, and not after another.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

static CUcontext shared;
static CUevent done;

int start(void) {
  if (cuDevicePrimaryCtxRetain(&shared, 0))
  // CHECK: :[[@LINE-1]]:7: warning: primary context 'shared' retained here is not released when 'start' returns, if 'cuCtxPushCurrent' fails [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE+4]]:7: note: assuming 'cuCtxPushCurrent' fails
  // CHECK-NEXT: :[[@LINE+7]]:5: note: returning here without the release
  // CHECK-NEXT: :[[@LINE+10]]:5: note: on other paths it is released here
    return -1;
  if (cuCtxPushCurrent(shared)) {
#ifdef CORRECT
    cuDevicePrimaryCtxRelease(0);
#endif
    return -1;
  }
  if (cuEventCreate(&done, 0)) {
    cuCtxPopCurrent(NULL);
    cuDevicePrimaryCtxRelease(0);
    return -1;
  }
  cuCtxPopCurrent(NULL);
  return 0;
}

void stop(void) {
  cuEventDestroy(done);
  cuDevicePrimaryCtxRelease(0);
}
