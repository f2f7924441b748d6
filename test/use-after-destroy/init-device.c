// cudaInitDevice holds the primary context, and a query does not.
//
// UNSUPPORTED: cuda-11
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>
#include <cuda_runtime_api.h>

static CUmodule precompile(int gpu, const char *path) {
  CUcontext primary;
  CUmodule module;
  cuDevicePrimaryCtxRetain(&primary, gpu);
  cuCtxPushCurrent(primary);
  cuModuleLoad(&module, path);
  cuCtxPopCurrent(NULL);
  cuDevicePrimaryCtxRelease(gpu);
  return module;
}

int main(int argc, char **argv) {
  int count;
  cudaGetDeviceCount(&count);
#ifdef CORRECT
  cudaInitDevice(0, cudaDeviceScheduleBlockingSync, cudaInitDeviceFlagsAreValid);
#endif
  cuModuleUnload(precompile(0, argv[argc - 1]));
  // CHECK: :[[@LINE-1]]:3: warning: 'cuModuleUnload' uses module 'module' after the last release of its context, which fails and may crash [cudactx-use-after-destroy]
  // CHECK-NEXT: :[[@LINE-14]]:3: note: it is made here
  // CHECK-NEXT: :[[@LINE-3]]:18: note: through this call to 'precompile'
  // CHECK-NEXT: :[[@LINE-14]]:3: note: the last reference is released here
}
