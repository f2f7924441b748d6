// With runtime-mixing off, this check reports a plan run in another context.
//
// RUN: %check_cudactx %s --checks=-cudactx-runtime-mixing

#include <cuda.h>
#include <cufft.h>

void transform(cufftComplex *data) {
  CUcontext first, second;
  cufftHandle plan;
  cuCtxCreate(&first, NULL, 0, 0);
  cufftPlan1d(&plan, 64, CUFFT_C2C, 1);
  cuCtxCreate(&second, NULL, 0, 0);
  cufftExecC2C(plan, data, data, CUFFT_FORWARD);
  // CHECK: :[[@LINE-1]]:3: warning: 'cufftExecC2C' fails here, as plan 'plan' belongs to another context [cudactx-cross-context]
  // CHECK-NEXT: :[[@LINE-5]]:3: note: its own context comes from here
  // CHECK-NEXT: :[[@LINE-5]]:3: note: it is made here
  // CHECK-NEXT: :[[@LINE-5]]:3: note: the context of the call comes from here
  cufftDestroy(plan);
  cuCtxDestroy(second);
  cuCtxDestroy(first);
}
