// A destroy of a primary context becomes a release, and one of a borrowed context goes.
// RUN: %check_fix %s
#include "Inputs/work.h"

#include <cufft.h>

void primary(CUdevice dev) {
  CUcontext ctx;
  MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
  MUST(cuCtxDestroy(ctx));
}

// FIXED:        MUST(cuDevicePrimaryCtxRelease(dev));

void primary_on_top(CUdevice dev) {
  CUcontext ctx;
  MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
  MUST(cuCtxPushCurrent(ctx));
  cuCtxSynchronize();
  MUST(cuCtxDestroy(ctx));
}

// FIXED:        MUST(cuCtxPopCurrent(nullptr));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(dev));

struct Borrows {
  Borrows() {
    MUST(cuCtxGetCurrent(&home));
    MUST(cufftPlan1d(&plan, 64, CUFFT_C2C, 1));
  }
  ~Borrows() {
    cufftDestroy(plan);
    if (home)
      cuCtxDestroy(home);
  }
  CUcontext home = nullptr;
  cufftHandle plan = 0;
};

// FIXED:          cufftDestroy(plan);
// FIXED-NEXT:   }

struct Resets {
  Resets() { MUST(cufftPlan1d(&plan, 64, CUFFT_C2C, 1)); }
  ~Resets() {
    cufftDestroy(plan);
    MUST(cudaDeviceReset());
  }
  cufftHandle plan = 0;
};

// FIXED:          cufftDestroy(plan);
// FIXED-NEXT:   }

void released_anyway(CUdevice dev) {
  CUcontext ctx;
  MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
  cuCtxDestroy(ctx);
  MUST(cuDevicePrimaryCtxRelease(dev));
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(dev));

struct Given {
  explicit Given(CUcontext given) : given(given) {
    MUST(cufftPlan1d(&plan, 64, CUFFT_C2C, 1));
  }
  ~Given() {
    cufftDestroy(plan);
    cuCtxDestroy(given);
  }
  CUcontext given;
  cufftHandle plan = 0;
};

// FIXED:          cufftDestroy(plan);
// FIXED-NEXT:   }

void owner(CUdevice dev) {
  CUcontext ctx;
  MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
  { Given user(ctx); }
  MUST(cuDevicePrimaryCtxRelease(dev));
}
