// The driver's own peer access works between created contexts.
//
// RUN: %check_cudactx %s

#include <cuda.h>

void connect(void) {
  CUcontext first, second;
  cuCtxCreate(&first, NULL, 0, 0);
  cuCtxCreate(&second, NULL, 0, 1);
  cuCtxEnablePeerAccess(first, 0);
  cuCtxDisablePeerAccess(first);
  cuCtxDestroy(second);
  cuCtxDestroy(first);
}
