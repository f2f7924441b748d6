// A coroutine's body is checked by itself, and its callers do not follow it.
//
// RUN: %check_cudactx %s -- -std=c++20
// RUN: %if runner %{ not %cudactx %s -- %cuda_flags -std=c++20 2>&1 | not grep 'gave up' %}
#include <coroutine>
#include <cuda.h>

template <typename T> struct Lazy {
  struct promise_type {
    Lazy get_return_object();
    std::suspend_always initial_suspend();
    std::suspend_always final_suspend() noexcept;
    std::suspend_always yield_value(T);
    void return_value(T);
    void unhandled_exception();
  };
};

struct Reschedule {
  bool await_ready();
  void await_suspend(std::coroutine_handle<>);
  void await_resume();
};

struct Pushed {
  explicit Pushed(CUcontext ctx) { cuCtxPushCurrent(ctx); }
  ~Pushed() { cuCtxPopCurrent(nullptr); }
};

Lazy<bool> skips_pop(CUcontext ctx, CUdeviceptr row, size_t width) {
  co_await Reschedule{};
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'skips_pop' returns, if 'cuMemsetD8' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: assuming 'cuMemsetD8' fails
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+3]]:3: note: on other paths it is popped here
  if (cuMemsetD8(row, 0, width))
    co_return false;
  cuCtxPopCurrent(nullptr);
  co_return true;
}

// A suspension is like a call through an unknown pointer. It hides a push that
// no path pops, but not an exit that skips the pop of the others.
Lazy<bool> suspends_before_exit(CUcontext ctx, bool early) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'suspends_before_exit' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+5]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+5]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+5]]:3: note: on other paths it is popped here
  // CHECK-NEXT: :[[@LINE-5]]:3: note: unsafe fix: pop the context on every exit; first confirm that no caller of 'suspends_before_exit' pops the context, or goes on to work in it
  co_await Reschedule{};
  if (early)
    co_return false;
  cuCtxPopCurrent(nullptr);
  co_return true;
}

Lazy<bool> popped_while_suspended(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  cuCtxSynchronize();
  co_await Reschedule{};
  co_return true;
}

Lazy<bool> guarded(CUcontext ctx, CUdeviceptr row, size_t width) {
  Pushed pushed(ctx);
  if (width == 0)
    co_return false;
  cuMemsetD8(row, 0, width);
  co_return true;
}

Lazy<int> skips_release(CUdevice device, unsigned flags) {
  co_yield 1;
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, device);
  // CHECK: :[[@LINE-1]]:3: warning: primary context 'ctx' retained here is not released when 'skips_release' returns, if 'cuDevicePrimaryCtxSetFlags' fails [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: assuming 'cuDevicePrimaryCtxSetFlags' fails
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here without the release
  // CHECK-NEXT: :[[@LINE+3]]:3: note: on other paths it is released here
  if (cuDevicePrimaryCtxSetFlags(device, flags))
    co_return 0;
  cuDevicePrimaryCtxRelease(device);
  co_return 2;
}

Lazy<CUcontext> hands_on(CUdevice device) {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, device);
  cuCtxPopCurrent(nullptr);
  co_return ctx;
}

// It may be resumed on a thread that has a context.
Lazy<bool> resumed_elsewhere() {
  cuCtxSetCurrent(nullptr);
  co_await Reschedule{};
  co_return cuCtxSynchronize() == CUDA_SUCCESS;
}

Lazy<bool> wait() { co_return cuCtxSynchronize() == CUDA_SUCCESS; }

// The call returns before the body has run.
int main() {
  cuInit(0);
  wait();
}
