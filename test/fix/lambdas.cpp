// Calls in lambdas, deleters and initialisers.
// RUN: %check_fix %s
#include "Inputs/work.h"

#include <memory>
#include <utility>

void deleter(CUdevice dev) {
  CUcontext raw;
  MUST(cuCtxCreate(&raw, nullptr, 0, dev));
  std::shared_ptr<CUctx_st> owner(raw, [](CUcontext c) { cuCtxDestroy(c); });
  WORK();
}

void captured(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, nullptr, 0, dev));
  auto finish = [ctx] { return cuCtxDestroy(ctx); };
  WORK();
  finish();
}

class Initializer {
public:
  explicit Initializer(CUdevice dev) : status(cuCtxCreate(&ctx, nullptr, 0, dev)) {
    MUST(status);
    WORK();
  }
  Initializer(const Initializer &) = delete;
  ~Initializer() { cuCtxDestroy(std::exchange(ctx, nullptr)); }

private:
  CUcontext ctx = nullptr;
  CUresult status;
};
