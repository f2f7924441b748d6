// A function of a thread entry's type that nothing calls may start a thread. So
// it may leave its push, and it may also have a caller with a context.
//
// RUN: %check_cudactx %s

#include <cuda.h>

typedef unsigned long DWORD;
typedef void *LPVOID;

void *posix(void *argument) {
  cuCtxSynchronize();
  return NULL;
}

DWORD windows(LPVOID ctx) {
  cuCtxPushCurrent(ctx);
  return cuCtxSynchronize();
}

CUresult other(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'other' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+1]]:3: note: returning here without a pop
  return cuCtxSynchronize();
}
