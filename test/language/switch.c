// RUN: %check_cudactx %s
#include <cuda.h>

void work(int);

void falls_through(CUcontext ctx, int kind) {
  cuCtxPushCurrent(ctx);
  switch (kind) {
  case 0:
  case 1 ... 4:
    work(0);
  default:
    cuCtxPopCurrent(NULL);
    break;
  case 5:
    cuCtxPopCurrent(NULL);
    return;
  }
}

void one_case_returns(CUcontext ctx, int kind) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  cuCtxPushCurrent(ctx);
  switch (kind) {
  case 0:
    work(0);
    break;
  case 1:
    return;
  }
  cuCtxPopCurrent(NULL);
}

int on_the_status(CUcontext ctx) {
  switch (cuCtxPushCurrent(ctx)) {
  case CUDA_SUCCESS:
    break;
  case CUDA_ERROR_DEINITIALIZED:
    return 0;
  default:
    return -1;
  }
  work(0);
  cuCtxPopCurrent(NULL);
  return 0;
}
