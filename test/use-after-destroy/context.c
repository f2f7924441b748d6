// The context itself is used after its end.
//
// RUN: %check_cudactx %s

#include <cuda.h>

void pushed(void) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, 0);
  cuCtxDestroy(ctx);
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuCtxPushCurrent' uses context 'ctx' after it was destroyed, which fails and may crash [cudactx-use-after-destroy]
  // CHECK-NEXT: :[[@LINE-4]]:3: note: it is created here
  // CHECK-NEXT: :[[@LINE-4]]:3: note: the context is destroyed here
  cuCtxSynchronize();
  cuCtxPopCurrent(NULL);
}

void destroyed_twice(CUcontext ctx, int failed) {
  if (failed)
    cuCtxDestroy(ctx);
  cuCtxDestroy(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' is destroyed twice, and the second call fails [cudactx-use-after-destroy]
  // CHECK-NEXT: :[[@LINE-3]]:5: note: the context is destroyed here
}

void through_an_alias(CUcontext ctx) {
  unsigned version;
  CUcontext alias = ctx;
  cuCtxDestroy(ctx);
  ctx = NULL;
  cuCtxGetApiVersion(alias, &version);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuCtxGetApiVersion' uses context 'ctx' after it was destroyed, which fails and may crash [cudactx-use-after-destroy]
  // CHECK-NEXT: :[[@LINE-4]]:3: note: the context is destroyed here
}

void pushed_twice(void) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, 0);
  cuCtxPushCurrent(ctx);
  cuCtxDestroy(ctx);
  cuCtxSynchronize();
  // CHECK: :[[@LINE-1]]:3: warning: 'cuCtxSynchronize' uses context 'ctx' after it was destroyed, which fails and may crash [cudactx-use-after-destroy]
  // CHECK-NEXT: :[[@LINE-5]]:3: note: it is created here
  // CHECK-NEXT: :[[@LINE-4]]:3: note: the context is destroyed here
  cuCtxPopCurrent(NULL);
}

void current_again(void) {
  CUcontext lower, upper;
  cuCtxCreate(&lower, NULL, 0, 0);
  cuCtxCreate(&upper, NULL, 0, 0);
  cuCtxDestroy(lower);
  cuCtxDestroy(upper);
  cuCtxSynchronize();
  // CHECK: :[[@LINE-1]]:3: warning: 'cuCtxSynchronize' uses context 'lower' after it was destroyed, which fails and may crash [cudactx-use-after-destroy]
  // CHECK-NEXT: :[[@LINE-6]]:3: note: it is created here
  // CHECK-NEXT: :[[@LINE-5]]:3: note: the context is destroyed here
  cuCtxPopCurrent(NULL);
}
