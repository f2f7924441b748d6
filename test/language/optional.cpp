// RUN: %check_cudactx %s
// RUN: %check_cudactx %s -- -std=c++20
#include "Inputs/guard.h"
#include <optional>
#include <tuple>
#include <utility>

bool step();

void guard_if_needed(CUcontext ctx) {
  std::optional<Guard> guard;
  if (step())
    guard.emplace(ctx);
  if (step())
    return;
  guard.reset();
}

static std::optional<CUcontext> create() {
  CUcontext ctx;
  if (cuCtxCreate(&ctx, nullptr, 0, 0) != CUDA_SUCCESS)
    return std::nullopt;
  cuCtxPopCurrent(nullptr);
  return ctx;
}

void destroyed() {
  if (auto ctx = create())
    cuCtxDestroy(*ctx);
}

void lost() {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-context-leak]
  auto ctx = create();
  if (!ctx.has_value() || step())
    return;
  cuCtxDestroy(ctx.value());
}

static std::pair<CUcontext, bool> find_or_create() {
  CUcontext ctx = nullptr;
  cuCtxGetCurrent(&ctx);
  if (ctx)
    return {ctx, false};
  cuCtxCreate(&ctx, nullptr, 0, 0);
  return std::make_pair(ctx, true);
}

void respects_the_flag() {
  auto [ctx, owned] = find_or_create();
  if (owned)
    cuCtxDestroy(ctx);
}

void tied() {
  CUcontext ctx;
  bool owned;
  std::tie(ctx, owned) = find_or_create();
  if (owned)
    cuCtxDestroy(ctx);
}

int main() {
  CUcontext ctx;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&ctx, 0);
  std::optional<Guard> guard(std::in_place, ctx);
  cuCtxSynchronize();
  guard = std::nullopt;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-no-current-context]
  cuCtxSynchronize();
}
