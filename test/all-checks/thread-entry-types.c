// A function of a thread entry's type that nothing calls is a thread entry.
//
// RUN: %check_cudactx %s

#include <cuda.h>

typedef unsigned long DWORD;
typedef void *LPVOID;

void *posix(void *argument) {
  cuCtxSynchronize();
  // CHECK: :[[@LINE-1]]:3: warning: 'cuCtxSynchronize' fails here, as no context is current on a new thread [cudactx-no-current-context]
  return NULL;
}

DWORD windows(LPVOID ctx) {
  cuCtxPushCurrent(ctx);
  return cuCtxSynchronize();
}
