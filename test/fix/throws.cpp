// A throw that is written out is an early exit like any other.
// RUN: %check_fix %s
#include "Inputs/work.h"

#include <stdexcept>
#include <vector>

void throws(CUcontext ctx, int size) {
  MUST(cuCtxPushCurrent(ctx));
  if (size < 0)
    throw std::invalid_argument("size");
  cuCtxSynchronize();
  MUST(cuCtxPopCurrent(nullptr));
}

// FIXED:        if (size < 0) {
// FIXED-NEXT:     MUST(cuCtxPopCurrent(nullptr));
// FIXED-NEXT:     throw std::invalid_argument("size");
// FIXED-NEXT:   }
// FIXED-NEXT:   cuCtxSynchronize();

void plain_values(CUcontext ctx, int size) {
  MUST(cuCtxPushCurrent(ctx));
  for (int round = 0; round < size; ++round) {
    std::vector<float> host(size);
    if (cuCtxSynchronize())
      return;
  }
  MUST(cuCtxPopCurrent(nullptr));
}

// FIXED:          if (cuCtxSynchronize()) {
// FIXED-NEXT:       MUST(cuCtxPopCurrent(nullptr));
// FIXED-NEXT:       return;
// FIXED-NEXT:     }
// FIXED-NEXT:   }

static void require(CUresult status) {
  if (status != CUDA_SUCCESS)
    throw std::runtime_error("driver");
}
CUdevice pick_device();

// A check that throws must not come between the new push and its pop.
void asks_for_device() {
  CUcontext ctx;
  require(cuDevicePrimaryCtxRetain(&ctx, pick_device()));
  require(cuCtxDestroy(ctx));
}

// FIXED:      {{^}}  cuCtxPushCurrent(ctx);
// FIXED-NEXT: {{^}}  cuCtxGetDevice(&device);
// FIXED-NEXT: {{^}}  cuCtxPopCurrent(nullptr);
// FIXED-NEXT: {{^}}  require(cuDevicePrimaryCtxRelease(device));
