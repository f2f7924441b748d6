// An error is a pointer, and null means success.
//
// RUN: %check_cudactx %s

#include <cuda.h>

#define TRY(expression)                                                        \
  do {                                                                         \
    const char *error_ = (expression);                                         \
    if (error_)                                                                \
      return error_;                                                           \
  } while (0)

static const char *to_error(CUresult result) {
  return result == CUDA_SUCCESS ? NULL : "the driver refused";
}

const char *load(CUcontext context, CUmodule *module, const void *image) {
  TRY(to_error(cuCtxPushCurrent(context)));
  const char *error = to_error(cuModuleLoadData(module, image));
  TRY(to_error(cuCtxPopCurrent(NULL)));
  return error;
}

const char *load_or_leave(CUcontext context, CUmodule *module, void *image) {
  TRY(to_error(cuCtxPushCurrent(context)));
  // CHECK: :[[@LINE-1]]:16: warning: context 'context' pushed here is still on the stack when 'load_or_leave' returns, if 'cuModuleLoadData' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:16: note: assuming 'cuModuleLoadData' fails
  // CHECK-NEXT: :[[@LINE+2]]:3: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+2]]:19: note: on other paths it is popped here
  TRY(to_error(cuModuleLoadData(module, image)));
  return to_error(cuCtxPopCurrent(NULL));
}
