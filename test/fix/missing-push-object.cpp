// In a program that never makes a context current, any retain can get the push.
// RUN: %check_fix %s
#include "Inputs/work.h"

struct Gpu {
  Gpu() {
    MUST(cuDevicePrimaryCtxRetain(&ctx, 0));
  }
  ~Gpu() {
    cuDevicePrimaryCtxRelease(0);
  }
  CUcontext ctx;
};

// FIXED:          MUST(cuDevicePrimaryCtxRetain(&ctx, 0));
// FIXED-NEXT:     MUST(cuCtxPushCurrent(ctx));
// FIXED-NEXT:   }
// FIXED-NEXT:   ~Gpu() {
// FIXED-NEXT:     cuCtxPopCurrent(nullptr);
// FIXED-NEXT:     cuDevicePrimaryCtxRelease(0);

int main() {
  MUST(cuInit(0));
  Gpu gpu;
  MUST(cuCtxSynchronize());
}
