// An error helper that throws makes every checked call an exit.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <stdexcept>

static void check(CUresult status) {
  if (status != CUDA_SUCCESS)
    throw std::runtime_error("the driver failed");
}

void nothing_between(CUcontext ctx) {
  check(cuCtxPushCurrent(ctx));
  CUresult status = cuCtxSynchronize();
  check(cuCtxPopCurrent(nullptr));
  check(status);
}

void work_between(CUcontext ctx) {
  check(cuCtxPushCurrent(ctx));
  // CHECK: :[[@LINE-1]]:9: warning: context 'ctx' pushed here is still on the stack when 'work_between' throws, if 'cuCtxSynchronize' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:9: note: assuming 'cuCtxSynchronize' fails
  // CHECK-NEXT: :[[@LINE+2]]:3: note: an exception leaves here without a pop
  // CHECK-NEXT: :[[@LINE+2]]:9: note: on other paths it is popped here
  check(cuCtxSynchronize());
  check(cuCtxPopCurrent(nullptr));
}

class Bound {
public:
  explicit Bound(CUcontext ctx) {
    check(cuCtxPushCurrent(ctx));
    // CHECK: :[[@LINE-1]]:11: warning: context 'ctx' pushed here is still on the stack when 'Bound::Bound' throws, if 'cuCtxSynchronize' fails [cudactx-push-pop]
    // CHECK-NEXT: :[[@LINE+2]]:11: note: assuming 'cuCtxSynchronize' fails
    // CHECK-NEXT: :[[@LINE+1]]:5: note: an exception leaves here without a pop
    check(cuCtxSynchronize());
  }
  Bound(const Bound &) = delete;
  ~Bound() { cuCtxPopCurrent(nullptr); }
};
