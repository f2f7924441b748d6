// The handle is still somewhere.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <vector>

void adopt(CUcontext ctx);
CUcontext shared;

static CUcontext floating() {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  cuCtxPopCurrent(nullptr);
  return ctx;
}

void by_unseen_code() { adopt(floating()); }

void in_a_global() {
  if (!shared)
    shared = floating();
}

void in_a_copy() {
  CUcontext ctx = floating();
  CUcontext first = ctx;
  ctx = floating();
  cuCtxDestroy(first);
  cuCtxDestroy(ctx);
}

void in_a_container(int count) {
  std::vector<CUcontext> all;
  for (int i = 0; i < count; ++i)
    all.push_back(floating());
  for (CUcontext ctx : all)
    cuCtxDestroy(ctx);
}

auto in_a_closure() {
  CUcontext ctx = floating();
  return [ctx] { cuCtxDestroy(ctx); };
}

void ended_by_detach() {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  cuCtxDetach(ctx);
}
