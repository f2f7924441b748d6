// Code that is only lent the context cannot be what destroys it.
// RUN: %check_fix %s
#include "Inputs/work.h"

#include <cufft.h>
#include <thread>

void decode(CUcontext context);

void to_function(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, nullptr, 0, dev));
  decode(ctx);
  WORK();
  MUST(cuCtxDestroy(ctx));
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED:        MUST(cuCtxPopCurrent(nullptr));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(dev));

class Lender {
public:
  explicit Lender(CUdevice dev) : dev(dev) {
    MUST(cuCtxCreate(&ctx, nullptr, 0, dev));
    MUST(cufftPlan1d(&plan, 64, CUFFT_C2C, 1));
    decode(ctx);
  }
  Lender(const Lender &) = delete;
  ~Lender() {
    cufftDestroy(plan);
    cuCtxDestroy(ctx);
  }

private:
  CUdevice dev;
  CUcontext ctx;
  cufftHandle plan;
};

// FIXED:          MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:     MUST(cuCtxPushCurrent(ctx));
// FIXED:          cuCtxPopCurrent(nullptr);
// FIXED-NEXT:     cuDevicePrimaryCtxRelease(dev);

void to_thread(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, nullptr, 0, dev));
  WORK();
  std::thread([&] { cuCtxSetCurrent(ctx); }).join();
  MUST(cuCtxDestroy(ctx));
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED:        MUST(cuCtxPopCurrent(nullptr));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(dev));
