// The factory is right, so the leak is reported at its call.
//
// RUN: %check_cudactx %s

#include <cuda.h>

static CUcontext make_context(void) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, 0);
  cuCtxPopCurrent(NULL);
  return ctx;
}

void keeps(CUcontext *out) { *out = make_context(); }

unsigned drops(void) {
  unsigned version;
  CUcontext ctx = make_context();
  // CHECK: :[[@LINE-1]]:19: warning: context 'ctx' created here is never destroyed, and its handle is lost when 'drops' returns [cudactx-context-leak]
  // CHECK-NEXT: :[[@LINE-11]]:3: note: 'cuCtxCreate' is called here
  // CHECK-NEXT: :[[@LINE+2]]:3: note: returning here with the handle lost
  cuCtxGetApiVersion(ctx, &version);
  return version;
}
