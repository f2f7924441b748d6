// A function gets the selection, or the restore, that its siblings have.
// RUN: %check_fix %s
#include "Inputs/work.h"

int peek(int device, size_t *free_bytes) {
  int saved;
  size_t total;
  cudaGetDevice(&saved);
  cudaSetDevice(device);
  if (cudaMemGetInfo(free_bytes, &total))
    return -1;
  cudaSetDevice(saved);
  return 0;
}

// FIXED:        if (cudaMemGetInfo(free_bytes, &total)) {
// FIXED-NEXT:     cudaSetDevice(saved);
// FIXED:        }

class Frames {
public:
  explicit Frames(CUcontext ctx) : ctx(ctx) {}
  void allocate() {
    cuCtxPushCurrent(ctx);
    cuMemAlloc(&frame, 64);
    cuCtxPopCurrent(nullptr);
  }
  void fill() {
    cuCtxPushCurrent(ctx);
    cuMemsetD8(frame, 1, 64);
    cuCtxPopCurrent(nullptr);
  }
  void clear() {
    cuMemsetD8(frame, 0, 64);
  }

private:
  CUcontext ctx;
  CUdeviceptr frame = 0;
};

// FIXED:          cuCtxPushCurrent(ctx);
// FIXED:          cuCtxPopCurrent(nullptr);
