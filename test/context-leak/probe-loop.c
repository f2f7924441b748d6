// An exit that loses the handle skips the pop too, and is one fault.
//
// RUN: %check_cudactx %s

#include <cuda.h>

static CUresult pop(CUcontext *popped) { return cuCtxPopCurrent(popped); }

void probe(int count, size_t *sizes) {
  for (int dev = 0; dev < count; ++dev) {
    CUcontext ctx;
    size_t total;
    if (cuCtxCreate(&ctx, NULL, 0, dev))
    // CHECK: :[[@LINE-1]]:9: warning: context 'ctx' created here is not destroyed when 'probe' returns, if 'cuMemGetInfo' fails [cudactx-context-leak]
    // CHECK-NEXT: :[[@LINE+5]]:9: note: assuming 'cuMemGetInfo' fails
    // CHECK-NEXT: :[[@LINE+5]]:7: note: jumping from here
    // CHECK-NEXT: :[[@LINE+7]]:1: note: returning here with the handle lost
    // CHECK-NEXT: :[[@LINE+4]]:5: note: on other paths it is destroyed here
      continue;
    if (cuMemGetInfo(&sizes[dev], &total))
      continue;
    cuCtxDestroy(ctx);
  }
}

void popped_into_nothing(void) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here is never destroyed, and its handle is lost when 'popped_into_nothing' returns [cudactx-context-leak]
  // CHECK-NEXT: :[[@LINE+2]]:1: note: returning here with the handle lost
  pop(NULL);
}
