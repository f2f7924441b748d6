// Only a created context can be destroyed, and only by its owner.
//
// REQUIRES: green-contexts
// RUN: %check_cudactx %s

#include <cuda.h>

void primary(CUdevice dev) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, dev);
  cuCtxDestroy(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' is a primary context; destroying it fails and releases nothing [cudactx-destroy-unowned]
  // CHECK-NEXT: :[[@LINE-3]]:3: note: it comes from 'cuDevicePrimaryCtxRetain' here
}

void green(CUdevResourceDesc resources, CUdevice dev) {
  CUgreenCtx part;
  CUcontext ctx;
  cuGreenCtxCreate(&part, resources, dev, CU_GREEN_CTX_DEFAULT_STREAM);
  cuCtxFromGreenCtx(&ctx, part);
  cuCtxDestroy(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' is a green context; destroying it fails, as only 'cuGreenCtxDestroy' can end it [cudactx-destroy-unowned]
  // CHECK-NEXT: :[[@LINE-4]]:3: note: it comes from 'cuGreenCtxCreate' here
}

void current(void) {
  CUcontext ctx;
  cuCtxGetCurrent(&ctx);
  if (ctx)
    cuCtxDestroy(ctx);
    // CHECK: :[[@LINE-1]]:5: warning: context 'ctx' is only borrowed; destroying it ends it for its owner, or fails if it is the primary context [cudactx-destroy-unowned]
    // CHECK-NEXT: :[[@LINE-4]]:3: note: it comes from 'cuCtxGetCurrent' here
}

void attached(void) {
  CUcontext ctx;
  cuCtxAttach(&ctx, 0);
  cuCtxDestroy(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' is only attached to; destroying it ends it for its owner too [cudactx-destroy-unowned]
  // CHECK-NEXT: :[[@LINE-3]]:3: note: it comes from 'cuCtxAttach' here
}
