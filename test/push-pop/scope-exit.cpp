// A generic guard runs a lambda that pops.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <functional>

bool ready();

template <typename F> struct ScopeExit {
  F run;
  ~ScopeExit() { run(); }
};
template <typename F> ScopeExit(F) -> ScopeExit<F>;

struct Finally {
  std::function<void()> run;
  ~Finally() { run(); }
};

void with_template(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  ScopeExit pop{[] { cuCtxPopCurrent(nullptr); }};
  if (!ready())
    throw 1;
  cuCtxSynchronize();
}

void with_function(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  Finally pop{[] { cuCtxPopCurrent(nullptr); }};
  if (!ready())
    return;
  cuCtxSynchronize();
}

void armed_too_late(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'armed_too_late' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+5]]:1: note: on other paths it is popped here
  if (!ready())
    return;
  ScopeExit pop{[] { cuCtxPopCurrent(nullptr); }};
  cuCtxSynchronize();
}
