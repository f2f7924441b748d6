// Objects that are destroyed while the driver is still up, or never.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"

struct Gpu {
  Gpu() {
    MUST(cuInit(0));
    MUST(cuDevicePrimaryCtxRetain(&ctx, 0));
  }
  Gpu(const Gpu &) = delete;
  ~Gpu() { MUST(cuDevicePrimaryCtxRelease(0)); }
  CUcontext ctx;
};

Gpu &makes_the_first_init() {
  static Gpu gpu;
  return gpu;
}

Gpu &never_destroyed() {
  static Gpu *gpu = new Gpu;
  return *gpu;
}

void automatic() { Gpu gpu; }
