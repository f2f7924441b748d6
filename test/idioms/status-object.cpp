// A status that becomes an object, whose members are out of sight.
//
// RUN: %check_cudactx %s

#include <cuda.h>

struct Status {
  Status();
  Status(const Status &);
  ~Status();
  bool ok() const;
};
Status convert(CUresult result);

#define RETURN_IF_ERROR(call)                                                  \
  do {                                                                         \
    Status status = convert(call);                                             \
    if (!status.ok())                                                          \
      return status;                                                           \
  } while (0)

Status leaks(CUcontext ctx, CUdeviceptr data) {
  RETURN_IF_ERROR(cuCtxPushCurrent(ctx));
  // CHECK: :[[@LINE-1]]:19: warning: context 'ctx' pushed here is still on the stack when 'leaks' returns, if 'cuMemsetD8' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+4]]:19: note: assuming 'cuMemsetD8' fails
  // CHECK-NEXT: :[[@LINE+3]]:3: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+3]]:19: note: on other paths it is popped here
  // CHECK-NEXT: :[[@LINE+1]]:3: note: no automatic fix: this exit hides in a macro, where no call can be added; by hand, match each push with one 'cuCtxPopCurrent' on every path, or use a guard
  RETURN_IF_ERROR(cuMemsetD8(data, 0, 1));
  RETURN_IF_ERROR(cuCtxPopCurrent(nullptr));
  return Status();
}

Status balanced(CUcontext ctx, CUdeviceptr data) {
  RETURN_IF_ERROR(cuCtxPushCurrent(ctx));
  Status cleared = convert(cuMemsetD8(data, 0, 1));
  RETURN_IF_ERROR(cuCtxPopCurrent(nullptr));
  return cleared;
}
