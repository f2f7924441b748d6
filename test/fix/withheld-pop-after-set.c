// The pop belongs before the set, and not before the return.
//
// RUN: %check_no_fix %s

#include <cuda.h>

int work(CUcontext ctx, CUcontext before, int size) {
  cuCtxPushCurrent(ctx);
  if (size == 0) {
    cuCtxSetCurrent(before);
    return -1;
  }
  cuCtxPopCurrent(NULL);
  return cuCtxSetCurrent(before);
}
