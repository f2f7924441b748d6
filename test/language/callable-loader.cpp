// Loaders whose entries are objects.
//
// RUN: %check_cudactx %s
#include <cuda.h>
#include <dlfcn.h>

template <typename... Args> struct Called {
  void attach(void *address) { target = (CUresult (*)(Args...))address; }
  CUresult operator()(Args... args) const { return target(args...); }
  CUresult (*target)(Args...);
};

template <typename Function> struct Converted {
  operator Function *() const { return target; }
  Function *target;
};

template <typename Function>
void load(Converted<Function> &entry, void *library, const char *name) {
  entry.target = (Function *)dlsym(library, name);
}

struct Driver {
  explicit Driver(void *library) {
    enter.attach(dlsym(library, "cuCtxPushCurrent_v2"));
    load(leave, library, "cuCtxPopCurrent_v2");
  }
  Called<CUcontext> enter;
  Converted<CUresult(CUcontext *)> leave;
};

bool step();

void skips_pop(Driver &driver, CUcontext ctx) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  driver.enter(ctx);
  if (!step())
    return;
  driver.leave(nullptr);
}

void balanced(Driver &driver, CUcontext ctx) {
  driver.enter(ctx);
  cuCtxSynchronize();
  driver.leave(nullptr);
}
