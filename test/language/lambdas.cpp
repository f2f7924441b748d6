// RUN: %check_cudactx %s
// RUN: %check_cudactx %s -- -std=c++14
#include <cuda.h>
#include <functional>
#include <utility>

bool step();

template <typename F> class Finally {
  F action;
  bool armed = true;

public:
  explicit Finally(F f) : action(std::move(f)) {}
  Finally(Finally &&other)
      : action(std::move(other.action)),
        armed(std::exchange(other.armed, false)) {}
  ~Finally() {
    if (armed)
      action();
  }
  void dismiss() { armed = false; }
};
template <typename F> Finally<F> finally(F f) {
  Finally<F> guard(std::move(f));
  return guard;
}

void deferred(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  auto pop = finally([&] { cuCtxPopCurrent(&ctx); });
  if (step())
    return;
  cuCtxSynchronize();
}

void dismissed(CUcontext ctx) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  cuCtxPushCurrent(ctx);
  auto pop = finally([] { cuCtxPopCurrent(nullptr); });
  if (step())
    pop.dismiss();
}

struct Defer {
  std::function<void()> action;
  ~Defer() { action(); }
};

void type_erased(CUdevice device) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, device);
  Defer release{[device] { cuDevicePrimaryCtxRelease(device); }};
  if (step())
    return;
}

void generic(CUcontext ctx) {
  auto leave = [](auto result) {
    cuCtxPopCurrent(nullptr);
    return result;
  };
  cuCtxPushCurrent(ctx);
  if (step())
    leave(0);
  else
    leave(false);
}

void captured_copy(CUdevice device) {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, device);
  auto end = [copy = ctx] { cuCtxDestroy(copy); };
  end();
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-use-after-destroy]
  cuCtxPushCurrent(ctx);
  cuCtxPopCurrent(nullptr);
}
