// RUN: %check_cudactx %s
// RUN: %check_cudactx %s -- -std=c++14
#include <atomic>
#include <cuda.h>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

class Reference {
  CUcontext ctx = nullptr;
  CUdevice device = 0;
  std::string name;

public:
  Reference() = default;
  explicit Reference(CUdevice device) : device(device), name("primary") {
    cuDevicePrimaryCtxRetain(&ctx, device);
  }
  Reference(Reference &&other) noexcept : Reference() { swap(other); }
  Reference &operator=(Reference other) noexcept {
    swap(other);
    return *this;
  }
  ~Reference() {
    if (ctx)
      cuDevicePrimaryCtxRelease(device);
  }
  void swap(Reference &other) noexcept {
    using std::swap;
    swap(ctx, other.ctx);
    swap(device, other.device);
    swap(name, other.name);
  }
  operator CUcontext() const { return ctx; }
};

struct Composed {
  Reference first{0}, second{0};
};

void moves(bool which) {
  Reference a(0), b;
  b = std::move(a);
  std::swap(a, b);
  Reference c = which ? std::move(a) : Reference(0);
  Composed both;
  Composed moved = std::move(both);
  std::vector<Reference> all;
  all.push_back(std::move(c));
  all.emplace_back(0);
  auto closure = [held = std::move(moved)] {};
}

class Pimpl {
  struct State;
  std::unique_ptr<State> state;

public:
  Pimpl();
  ~Pimpl();
};
struct Pimpl::State {
  CUcontext ctx;
};
Pimpl::Pimpl() : state(new State) { cuDevicePrimaryCtxRetain(&state->ctx, 0); }
Pimpl::~Pimpl() { cuDevicePrimaryCtxRelease(0); }

class Counted {
  static std::atomic<int> users;
  static CUcontext ctx;

public:
  Counted() {
    if (users++ == 0)
      cuDevicePrimaryCtxRetain(&ctx, 0);
  }
  Counted(const Counted &) = delete;
  ~Counted() {
    if (--users == 0)
      cuDevicePrimaryCtxRelease(0);
  }
};
std::atomic<int> Counted::users{0};
CUcontext Counted::ctx;

void two_users() { Counted first, second; }

struct Shared : std::enable_shared_from_this<Shared> {
  Reference reference{0};
  std::shared_ptr<Shared> self() { return shared_from_this(); }
};

void kept_by_itself() {
  auto first = std::make_shared<Shared>();
  auto second = first->self();
  first.reset();
  cuCtxPushCurrent(second->reference);
  cuCtxPopCurrent(nullptr);
}

std::shared_ptr<Reference> cached() {
  static std::mutex mutex;
  static std::weak_ptr<Reference> cache;
  std::lock_guard<std::mutex> lock(mutex);
  auto reference = cache.lock();
  if (!reference)
    cache = reference = std::make_shared<Reference>(0);
  return reference;
}

CUcontext outlives_its_owner(CUdevice device) {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, device);
  struct Local {
    CUcontext ctx;
    ~Local() { cuCtxDestroy(ctx); }
  };
  { Local owner{ctx}; }
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-use-after-destroy]
  cuCtxSetCurrent(ctx);
  return nullptr;
}
