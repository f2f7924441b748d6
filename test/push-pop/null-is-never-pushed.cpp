// The driver refuses to push null, so a guard may use null for "not pushed".
//
// RUN: %check_cudactx %s

#include <cuda.h>

class Scoped {
public:
  explicit Scoped(CUcontext ctx) {
    if (cuCtxPushCurrent(ctx) == CUDA_SUCCESS)
      pushed = ctx;
  }
  Scoped(const Scoped &) = delete;
  ~Scoped() {
    if (pushed)
      cuCtxPopCurrent(nullptr);
  }

private:
  CUcontext pushed = nullptr;
};

void waits(CUcontext ctx) {
  Scoped scoped(ctx);
  cuCtxSynchronize();
}

void tests_another(CUcontext ctx, CUcontext other) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'tests_another' returns [cudactx-push-pop]
  cuCtxSynchronize();
  if (other)
    cuCtxPopCurrent(nullptr);
}
