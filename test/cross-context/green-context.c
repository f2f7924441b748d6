// A green context shares the primary's functions, not a created context's.
//
// REQUIRES: green-contexts
// RUN: %check_cudactx %s

#include <cuda.h>

static CUfunction load(const void *image) {
  CUmodule module;
  CUfunction kernel;
  cuModuleLoadData(&module, image);
  cuModuleGetFunction(&kernel, module, "decode");
  return kernel;
}

void from_the_primary(CUdevResourceDesc sms, const void *image) {
  CUcontext home, view;
  CUgreenCtx green;
  cuDevicePrimaryCtxRetain(&home, 0);
  cuCtxPushCurrent(home);
  CUfunction kernel = load(image);
  cuGreenCtxCreate(&green, sms, 0, CU_GREEN_CTX_DEFAULT_STREAM);
  cuCtxFromGreenCtx(&view, green);
  cuCtxPushCurrent(view);
  cuLaunchKernel(kernel, 8, 1, 1, 32, 1, 1, 0, NULL, NULL, NULL);
  cuCtxPopCurrent(NULL);
  cuGreenCtxDestroy(green);
  cuCtxPopCurrent(NULL);
  cuDevicePrimaryCtxRelease(0);
}

void from_a_created_context(CUdevResourceDesc sms, const void *image) {
  CUcontext home, view;
  CUgreenCtx green;
  cuCtxCreate(&home, NULL, 0, 0);
  CUfunction kernel = load(image);
  cuGreenCtxCreate(&green, sms, 0, CU_GREEN_CTX_DEFAULT_STREAM);
  cuCtxFromGreenCtx(&view, green);
  cuCtxPushCurrent(view);
  cuLaunchKernel(kernel, 8, 1, 1, 32, 1, 1, 0, NULL, NULL, NULL);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuLaunchKernel' fails here, as function 'kernel' belongs to another context [cudactx-cross-context]
  // CHECK-NEXT: :[[@LINE-7]]:3: note: its own context comes from here
  // CHECK-NEXT: :[[@LINE-31]]:3: note: it is made here
  cuCtxPopCurrent(NULL);
  cuGreenCtxDestroy(green);
  cuCtxDestroy(home);
}
