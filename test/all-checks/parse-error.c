// A function with a parse error in it gets no warning, and the others still do.
//
// RUN: not %tidy --checks='-*,cudactx-*' %s -- %cuda_flags | grep -E '^[^ ].*: warning: ' | FileCheck %s --implicit-check-not=warning:

#include <cuda.h>

void broken(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  cuCtxSynchronize();
  cuCtxPopCurrent(no_such_variable);
}

void sound(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} 'sound' {{.*}} [cudactx-push-pop]
  cuCtxSynchronize();
}
