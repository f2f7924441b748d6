// RUN: %check_cudactx %s
// RUN: %check_cudactx %s -- -std=c++20
#include <cuda.h>
#include <memory>

struct Context {
  CUcontext handle;
  explicit Context(long device, unsigned flags = 0) {
    cuCtxCreate(&handle, nullptr, flags, device);
    cuCtxPopCurrent(nullptr);
  }
  Context(const Context &) = delete;
  ~Context() { cuCtxDestroy(handle); }
};

static void use(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  cuCtxPopCurrent(nullptr);
}

void a_copy_keeps_it() {
  auto first = std::make_shared<Context>(0);
  CUcontext raw = first->handle;
  auto second = first;
  first.reset();
  use(raw);
}

void the_last_owner_ends_it() {
  auto first = std::make_shared<Context>(0);
  CUcontext raw = first->handle;
  auto second = std::move(first);
  second = nullptr;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-use-after-destroy]
  cuCtxSetCurrent(raw);
}

void keep(std::shared_ptr<Context>);

void kept_elsewhere() {
  std::shared_ptr<Context> owner(new Context(0));
  CUcontext raw = owner->handle;
  keep(owner);
  owner.reset();
  use(raw);
}

void with_a_deleter(CUdevice device) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, device);
  std::shared_ptr<CUctx_st> owner(
      ctx, [device](CUcontext) { cuDevicePrimaryCtxRelease(device); });
  use(owner.get());
}

void watched(std::weak_ptr<Context> &watcher) {
  auto owner = std::make_shared<Context>(0);
  watcher = owner;
  if (auto locked = watcher.lock())
    use(locked->handle);
}
