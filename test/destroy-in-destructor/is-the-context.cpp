// A class whose job is to be the context only makes, lends and ends it.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <memory>

class Context {
public:
  explicit Context(CUdevice dev) {
    cuCtxCreate(&ctx, nullptr, 0, dev);
    cuCtxPopCurrent(nullptr);
  }
  Context(const Context &) = delete;
  ~Context() { cuCtxDestroy(ctx); }
  CUcontext get() const { return ctx; }
  void push() const { cuCtxPushCurrent(ctx); }
  void pop() const { cuCtxPopCurrent(nullptr); }

private:
  CUcontext ctx;
};

class Adopted {
public:
  explicit Adopted(CUcontext ctx) : ctx(ctx) {}
  Adopted(const Adopted &) = delete;
  ~Adopted() { cuCtxDestroy(ctx); }

private:
  CUcontext ctx;
};

struct Destroy {
  void operator()(CUcontext ctx) const { cuCtxDestroy(ctx); }
};

std::unique_ptr<CUctx_st, Destroy> make_context() {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  cuCtxPopCurrent(nullptr);
  return std::unique_ptr<CUctx_st, Destroy>(ctx);
}
