// RUN: %check_cudactx %s
// Ways in which C++ code reaches a driver that it loads at run time.
#include <cuda.h>
#include <dlfcn.h>
#include <functional>

bool step();

template <typename F> static F symbol(const char *name) {
  return reinterpret_cast<F>(dlsym(RTLD_DEFAULT, name));
}
template <typename F> static void load(F &slot, const char *name) {
  slot = symbol<F>(name);
}

struct Driver {
  decltype(&cuCtxPushCurrent) enter;
  decltype(&cuCtxPopCurrent) leave;
  Driver() : enter(symbol<decltype(enter)>("cuCtxPushCurrent_v2")) {
    load(leave, "cuCtxPopCurrent_v2");
  }
  static Driver &get() {
    static Driver driver;
    return driver;
  }
};

void balanced(CUcontext ctx) {
  Driver::get().enter(ctx);
  step();
  Driver::get().leave(nullptr);
}

void members(CUcontext ctx) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  Driver::get().enter(ctx);
  if (step())
    return;
  Driver::get().leave(nullptr);
}

void local_statics(CUcontext ctx) {
  static auto enter = symbol<CUresult (*)(CUcontext)>("cuCtxPushCurrent_v2");
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  enter(ctx);
  if (step())
    return;
  symbol<CUresult (*)(CUcontext *)>("cuCtxPopCurrent_v2")(nullptr);
}

struct Erased {
  std::function<CUresult(CUcontext)> cuCtxPushCurrent;
  std::function<CUresult(CUcontext *)> cuCtxPopCurrent;
};

void function_objects(Erased &driver, CUcontext ctx) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  driver.cuCtxPushCurrent(ctx);
  if (step())
    return;
  driver.cuCtxPopCurrent(nullptr);
}

template <typename... Args> struct Entry {
  void *address;
  void operator()(Args... args) const {
    reinterpret_cast<CUresult (*)(Args...)>(address)(args...);
  }
};
static Entry<CUcontext> push{dlsym(RTLD_DEFAULT, "cuCtxPushCurrent_v2")};
static Entry<CUcontext *> pop{dlsym(RTLD_DEFAULT, "cuCtxPopCurrent_v2")};

// One field holds every entry point, so it stands for none.
void one_field_for_all(CUcontext ctx) {
  push(ctx);
  step();
  pop(nullptr);
}
