// A retain makes nothing current. Only the first call that fails is reported.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int main(void) {
  CUcontext ctx;
  CUdeviceptr block;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&ctx, 0);
  cuMemAlloc(&block, 64);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuMemAlloc' fails here, as no context is current after a retain with no push [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE-3]]:3: note: retaining a context does not make it current
  cuMemsetD8(block, 0, 64);
  cuDevicePrimaryCtxRelease(0);
}
