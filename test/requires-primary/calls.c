// Runtime calls that do not work in a created context.
//
// RUN: %check_cudactx %s --checks=-cudactx-runtime-mixing

#include <cuda.h>
#include <cuda_runtime_api.h>

static void select_device(int ordinal) {
  cudaSetDevice(ordinal);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaSetDevice' replaces created context 'ctx' with the primary context, and kernels loaded before then fail to launch [cudactx-requires-primary]
  // CHECK-NEXT: :[[@LINE+6]]:3: note: the context is created here
  // CHECK-NEXT: :[[@LINE+6]]:3: note: through this call to 'select_device'
}

void set_device(void) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, 0);
  select_device(0);
  cuCtxPopCurrent(NULL);
  cuCtxDestroy(ctx);
}

void enable_peer(void) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, 0);
  cudaDeviceEnablePeerAccess(1, 0);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaDeviceEnablePeerAccess' needs the primary context, and fails while created context 'ctx' is current [cudactx-requires-primary]
  // CHECK-NEXT: :[[@LINE-3]]:3: note: the context is created here
  cuCtxDestroy(ctx);
}

void disable_peer(void) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, 0);
  cudaDeviceDisablePeerAccess(1);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaDeviceDisablePeerAccess' needs the primary context, and fails while created context 'ctx' is current [cudactx-requires-primary]
  // CHECK-NEXT: :[[@LINE-3]]:3: note: the context is created here
  cuCtxDestroy(ctx);
}
