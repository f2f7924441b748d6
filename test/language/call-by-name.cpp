// A variadic template calls the driver's function that a string names.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

void *find(const char *name);

template <typename... Args> CUresult call(const char *name, Args... args) {
  return reinterpret_cast<CUresult (*)(Args...)>(find(name))(args...);
}

void clear(CUcontext ctx, CUdeviceptr row) {
  CUcontext popped;
  call("cuCtxPushCurrent", ctx);
  // CHECK: :[[@LINE-1]]:3: warning: the context pushed here is still on the stack when 'clear' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+4]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+7]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+9]]:3: note: on other paths it is popped here
  // CHECK-NEXT: :[[@LINE-5]]:3: note: no automatic fix: this call of 'cuCtxPushCurrent' is not written where it can be edited; by hand, match each push with one 'cuCtxPopCurrent' on every path, or use a guard
  if (!row) {
#ifdef CORRECT
    call("cuCtxPopCurrent", &popped);
#endif
    return;
  }
  call("cuCtxSynchronize");
  call("cuCtxPopCurrent", &popped);
}
