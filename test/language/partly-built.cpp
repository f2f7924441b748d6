// An exception from a later part of an array or aggregate destroys the earlier.
//
// RUN: %check_cudactx %s

#include <cuda.h>

struct Context {
  Context() {
    if (cuCtxCreate(&ctx, nullptr, 0, 0) != CUDA_SUCCESS)
      throw 1;
    cuCtxPopCurrent(nullptr);
  }
  Context(const Context &) = delete;
  ~Context() { cuCtxDestroy(ctx); }
  CUcontext ctx;
};

struct Both {
  Context first, second;
};

void array() { Context both[] = {Context(), Context()}; }

void aggregate() { Both both{Context(), Context()}; }
