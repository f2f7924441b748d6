// What a callee throws is met by a guard, or by a handler if success keeps the
// reference.
// RUN: %check_fix %s
#include "Inputs/work.h"

static auto require = [](int status) {
  if (status)
    throw status;
};

void guarded(CUcontext ctx) {
  require(cuCtxPushCurrent(ctx));
  require(cuCtxSynchronize());
  require(cuCtxPopCurrent(nullptr));
}

// FIXED:        struct PopOnExit { ~PopOnExit() { cuCtxPopCurrent(nullptr); } } pop_on_exit;
// FIXED-NEXT:   require(cuCtxSynchronize());
// FIXED-NEXT: }

// The names that two fixes declare in one function differ.
void twice(CUcontext ctx, CUdeviceptr block) {
  cuCtxPushCurrent(ctx);
  require(cuMemsetD8(block, 0, 1));
  cuCtxPopCurrent(nullptr);
  WORK();
  cuCtxPushCurrent(ctx);
  require(cuMemsetD8(block, 1, 1));
  cuCtxPopCurrent(nullptr);
  WORK();
}

// FIXED:        try {
// FIXED-NEXT:     require(cuMemsetD8(block, 0, 1));
// FIXED-NEXT:   } catch (...) {
// FIXED-NEXT:     cuCtxPopCurrent(nullptr);
// FIXED-NEXT:     throw;
// FIXED-NEXT:   }
// FIXED:        try {
// FIXED-NEXT:     require(cuMemsetD8(block, 1, 1));
// FIXED-NEXT:   } catch (...) {
// FIXED-NEXT:     cuCtxPopCurrent(nullptr);
// FIXED-NEXT:     throw;
// FIXED-NEXT:   }

class Holder {
public:
  explicit Holder(CUdevice dev) : dev(dev) {
    require(cuDevicePrimaryCtxRetain(&ctx, dev));
    require(cuDeviceTotalMem(&bytes, dev));
  }
  Holder(const Holder &) = delete;
  ~Holder() { cuDevicePrimaryCtxRelease(dev); }

private:
  CUdevice dev;
  CUcontext ctx;
  size_t bytes;
};

// FIXED:          try {
// FIXED-NEXT:       require(cuDeviceTotalMem(&bytes, dev));
// FIXED-NEXT:     } catch (...) {
// FIXED-NEXT:       cuDevicePrimaryCtxRelease(dev);
// FIXED-NEXT:       throw;
// FIXED-NEXT:     }

struct Exhausted {
  Exhausted() { cuMemGetInfo(&left, &total); }
  size_t left, total;
};

void throw_needs_context(CUcontext ctx, CUdeviceptr *block) {
  cuCtxPushCurrent(ctx);
  if (cuMemAlloc(block, 64))
    throw Exhausted();
  cuCtxPopCurrent(nullptr);
}

// FIXED:        struct PopOnExit { ~PopOnExit() { cuCtxPopCurrent(nullptr); } } pop_on_exit;
// FIXED:          throw Exhausted();
// FIXED-NEXT: }

class Active {
public:
  explicit Active(CUdevice on) : on(on) {
    require(cuDevicePrimaryCtxRetain(&own, on));
    require(cuCtxPushCurrent(own));
    require(cuCtxSynchronize());
  }
  Active(const Active &) = delete;
  ~Active() {
    cuCtxPopCurrent(nullptr);
    cuDevicePrimaryCtxRelease(on);
  }

private:
  CUdevice on;
  CUcontext own;
};

// FIXED:          try {
// FIXED-NEXT:       require(cuCtxPushCurrent(own));
// FIXED-NEXT:       try {
// FIXED-NEXT:         require(cuCtxSynchronize());
// FIXED-NEXT:       } catch (...) {
// FIXED-NEXT:         cuCtxPopCurrent(nullptr);
// FIXED-NEXT:         throw;
// FIXED-NEXT:       }
// FIXED-NEXT:     } catch (...) {
// FIXED-NEXT:       cuDevicePrimaryCtxRelease(on);
// FIXED-NEXT:       throw;
// FIXED-NEXT:     }
