// RUN: %check_cudactx %s
// RUN: %check_cudactx %s -- -std=c++20
#include "Inputs/guard.h"
#include <functional>
#include <memory>

bool step();

static CUcontext create() {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  cuCtxPopCurrent(nullptr);
  return ctx;
}

struct Destroy {
  void operator()(CUcontext ctx) const { cuCtxDestroy(ctx); }
};
using Owner = std::unique_ptr<CUctx_st, Destroy>;

void moved() {
  Owner first(create());
  Owner second = std::move(first);
  first.swap(second);
  if (first != nullptr)
    Guard guard(first.get());
}

void function_as_deleter() {
  std::unique_ptr<CUctx_st, decltype(&cuCtxDestroy)> api(create(),
                                                         cuCtxDestroy);
  std::unique_ptr<CUctx_st, void (*)(CUcontext)> lambda(
      create(), [](CUcontext ctx) { cuCtxDestroy(ctx); });
  std::unique_ptr<CUctx_st, std::function<void(CUcontext)>> erased(
      create(), [](CUcontext ctx) { cuCtxDestroy(ctx); });
}

void released() {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-context-leak]
  Owner owner(create());
  owner.release();
}

void used_after_reset() {
  Owner owner(create());
  CUcontext raw = owner.get();
  owner = nullptr;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-use-after-destroy]
  cuCtxSetCurrent(raw);
}

int main() {
  CUcontext ctx;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&ctx, 0);
  std::unique_ptr<Guard> guard;
  guard = std::make_unique<Guard>(ctx);
  cuCtxSynchronize();
  guard.reset();
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-no-current-context]
  cuCtxSynchronize();
}
