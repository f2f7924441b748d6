// With the earlier check off, the next one that fits reports the fault.
//
// RUN: %check_cudactx %s --checks=-cudactx-destroy-in-destructor

#include <cuda.h>
#include <cufft.h>

struct Plan {
  Plan() {
    cuCtxGetCurrent(&ctx);
    cufftPlan1d(&plan, 64, CUFFT_C2C, 1);
  }
  Plan(const Plan &) = delete;
  ~Plan() {
    cufftDestroy(plan);
    cuCtxDestroy(ctx);
    // CHECK: :[[@LINE-1]]:5: warning: context 'ctx' is only borrowed; destroying it ends it for its owner, or fails if it is the primary context [cudactx-destroy-unowned]
    // CHECK-NEXT: :[[@LINE-8]]:5: note: it comes from 'cuCtxGetCurrent' here
  }
  CUcontext ctx;
  cufftHandle plan;
};
