// The helper popped the only context.
//
// RUN: %check_cudactx %s

#include <cuda.h>

static CUcontext open_gpu(void) {
  CUcontext ctx;
  cuInit(0);
  cuCtxCreate(&ctx, NULL, 0, 0);
  cuCtxPopCurrent(NULL);
  return ctx;
}

int main(void) {
  CUcontext ctx = open_gpu();
  CUmodule module;
  cuModuleLoad(&module, "kernels.ptx");
  // CHECK: :[[@LINE-1]]:3: warning: 'cuModuleLoad' fails here, as no context is current [cudactx-no-current-context]
  cuCtxDestroy(ctx);
}
