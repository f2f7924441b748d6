// A library's entry points share the context through a global.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cufft.h>

static CUcontext shared;

int library_open(void) {
  return cuCtxCreate(&shared, NULL, 0, 0);
  // CHECK: :[[@LINE-1]]:10: warning: context 'shared' created here is left current when 'library_open' returns, so its caller's runtime work moves there and loses its __device__ variables and plans [cudactx-runtime-mixing]
  // CHECK-NEXT: :[[@LINE+5]]:10: note: 'cufftPlan1d' runs in the created context
}

int library_plan(cufftHandle *plan) {
  cuCtxSetCurrent(shared);
  return cufftPlan1d(plan, 64, CUFFT_C2C, 1);
}

void library_close(void) { cuCtxDestroy(shared); }
