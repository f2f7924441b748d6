// A call that takes a context needs a current one only if it is given null.
//
// REQUIRES: cuda-13
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

int main(void) {
  CUcontext primary, wanted = NULL;
  CUdevice device;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&primary, 0);
#ifdef CORRECT
  wanted = primary;
#endif
  cuCtxGetDevice_v2(&device, wanted);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuCtxGetDevice_v2' fails here, as no context is current after a retain with no push [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE-6]]:3: note: retaining a context does not make it current
  cuDevicePrimaryCtxRelease(0);
}
