// A stub that finds no symbol is a failed pop, not a skipped one.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <dlfcn.h>

namespace stubs {
template <typename Function> Function lookUp(const char *name) {
  static void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
  return driver ? reinterpret_cast<Function>(dlsym(driver, name)) : nullptr;
}

CUresult push(CUcontext context) {
  using Function = CUresult (*)(CUcontext);
  static auto function = lookUp<Function>("cuCtxPushCurrent_v2");
  if (!function)
    return CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND;
  return function(context);
}

CUresult pop(CUcontext *context) {
  using Function = CUresult (*)(CUcontext *);
  static auto function = lookUp<Function>("cuCtxPopCurrent_v2");
  if (!function)
    return CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND;
  return function(context);
}
} // namespace stubs

bool zero(CUcontext context, CUdeviceptr data, size_t bytes) {
  if (stubs::push(context) != CUDA_SUCCESS)
    return false;
  if (bytes != 0)
    cuMemsetD8(data, 0, bytes);
  return stubs::pop(&context) == CUDA_SUCCESS;
}

bool zeroReturnsEarly(CUcontext context, CUdeviceptr data, size_t bytes) {
  if (stubs::push(context) != CUDA_SUCCESS)
  // CHECK: :[[@LINE-1]]:7: warning: context 'context' pushed here is still on the stack when 'zeroReturnsEarly' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE-23]]:10: note: 'function' is called here
  // CHECK-NEXT: :[[@LINE+4]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+4]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+5]]:10: note: on other paths it is popped here
    return false;
  if (bytes == 0)
    return true;
  cuMemsetD8(data, 0, bytes);
  return stubs::pop(&context) == CUDA_SUCCESS;
}
