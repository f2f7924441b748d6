// Slots filled by the runtime's look-up, or through a template.
//
// UNSUPPORTED: cuda-11
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>

bool ready();

template <typename F> static F find(void *library, const char *name) {
  return reinterpret_cast<F>(dlsym(library, name));
}

struct Driver {
  explicit Driver(void *library) {
    cudaGetDriverEntryPoint("cuCtxPushCurrent", (void **)&enter, 0, nullptr);
    leave = find<decltype(leave)>(library, "cuCtxPopCurrent_v2");
  }
  CUresult (*enter)(CUcontext);
  CUresult (*leave)(CUcontext *);
};

void balanced(Driver &driver, CUcontext ctx) {
  driver.enter(ctx);
  cuCtxSynchronize();
  driver.leave(nullptr);
}

void unbalanced(Driver &driver, CUcontext ctx) {
  driver.enter(ctx);
  // CHECK: :[[@LINE-1]]:10: warning: context 'ctx' pushed here is still on the stack when 'unbalanced' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+4]]:1: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+2]]:12: note: on other paths it is popped here
  if (ready())
    driver.leave(nullptr);
}
