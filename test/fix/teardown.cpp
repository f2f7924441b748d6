// A destructor releases exactly what its object has retained.
// RUN: %check_fix %s
#include "Inputs/work.h"

class Optional {
public:
  explicit Optional(CUdevice dev) : dev(dev) {
    if (cuInit(0) != CUDA_SUCCESS)
      return;
    MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
  }
  Optional(const Optional &) = delete;
  ~Optional() {
    cuDevicePrimaryCtxRelease(dev);
  }

private:
  CUdevice dev;
  CUcontext ctx = nullptr;
};

// FIXED:          if (ctx)
// FIXED-NEXT:       cuDevicePrimaryCtxRelease(dev);

class Forgets {
public:
  explicit Forgets(CUdevice card) : card(card) {
    MUST(cuDevicePrimaryCtxRetain(&primary, card));
    MUST(cudaMalloc(&block, 64));
  }
  Forgets(const Forgets &) = delete;
  ~Forgets() {
    cudaFree(block);
  }

private:
  CUdevice card;
  CUcontext primary;
  void *block;
};

// FIXED:          cuDevicePrimaryCtxRelease(card);
