// The destroy is in a deleter that the constructor gives to a shared pointer.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"
#include <cufft.h>
#include <memory>

class Transform {
public:
  explicit Transform(int size) {
    CUcontext made;
    MUST(cuCtxCreate(&made, nullptr, 0, 0));
    // CHECK: :[[@LINE-1]]:10: warning: context 'made' created here is used by cuFFT and dies with an object, taking along whatever else the runtime has allocated in it [cudactx-runtime-mixing]
    // CHECK-NEXT: :[[@LINE+11]]:10: note: 'cufftPlan1d' runs in the created context
    // CHECK-NEXT: :[[@LINE+3]]:7: note: it is destroyed here
    // CHECK-NEXT: :[[@LINE+2]]:7: note: unsafe fix: retain the primary context instead of creating one; first confirm that this destroy gets no context from elsewhere, which would still need it
    ctx.reset(made, [](CUcontext owned) {
      cuCtxDestroy(owned);
      // CHECK: :[[@LINE-1]]:7: warning: 'Transform::~Transform' destroys context 'owned', and with it everything that other code has allocated there [cudactx-destroy-in-destructor]
      // CHECK-NEXT: :[[@LINE-8]]:10: note: the context is created here
      // CHECK-NEXT: :[[@LINE+6]]:38: note: through this call to the lambda
      // CHECK-NEXT: :[[@LINE-14]]:7: note: 'Transform' holds 'plan', so it is a user of the context and not its owner
      // CHECK-NEXT: :[[@LINE-11]]:10: note: the unsafe fix for this warning mends both
    });
    MUST(cufftPlan1d(&plan, size, CUFFT_C2C, 1));
  }
  ~Transform() { cufftDestroy(plan); }

private:
  std::shared_ptr<CUctx_st> ctx;
  cufftHandle plan;
};
