// An exception from a deleter ends the process, and so leaks nothing.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <memory>

void check(CUresult result) {
  if (result != CUDA_SUCCESS)
    throw result;
}

struct Deleter {
  void operator()(CUcontext ctx) const {
    check(cuCtxSynchronize());
    check(cuCtxDestroy(ctx));
  }
};

CUcontext create() {
  CUcontext ctx;
  check(cuCtxCreate(&ctx, nullptr, 0, 0));
  return ctx;
}

void shared() { std::shared_ptr<CUctx_st> owner(create(), Deleter()); }

void unique() { std::unique_ptr<CUctx_st, Deleter> owner(create()); }
