// A release that matches the constructor's retain.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cufft.h>

class Plan {
public:
  explicit Plan(CUdevice dev) : dev(dev) {
    cuDevicePrimaryCtxRetain(&ctx, dev);
    cuCtxPushCurrent(ctx);
    cufftPlan1d(&plan, 64, CUFFT_C2C, 1);
    cuCtxPopCurrent(nullptr);
  }
  Plan(const Plan &) = delete;
  ~Plan() {
    cufftDestroy(plan);
    cuDevicePrimaryCtxRelease(dev);
  }

private:
  CUdevice dev;
  CUcontext ctx;
  cufftHandle plan;
};

void two_plans() {
  Plan first(0);
  Plan second(0);
}
