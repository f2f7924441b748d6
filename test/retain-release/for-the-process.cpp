// One reference for the life of the process.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <mutex>

CUcontext null_checked() {
  static CUcontext cached;
  if (!cached)
    cuDevicePrimaryCtxRetain(&cached, 0);
  return cached;
}

void flagged() {
  static bool done;
  if (done)
    return;
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, 0);
  done = true;
}

void once() {
  static std::once_flag flag;
  std::call_once(flag, [] {
    CUcontext ctx;
    cuDevicePrimaryCtxRetain(&ctx, 0);
  });
}

CUcontext magic_static() {
  static CUcontext cached = [] {
    CUcontext ctx;
    cuDevicePrimaryCtxRetain(&ctx, 0);
    return ctx;
  }();
  return cached;
}

int main() {
  CUcontext ctx;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&ctx, 0);
  cuCtxSetCurrent(ctx);
  for (int i = 0; i < 3; ++i) {
    null_checked();
    flagged();
    once();
    magic_static();
  }
}
