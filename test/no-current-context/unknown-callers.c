// A library's caller may have made a context current.
//
// RUN: %check_cudactx %s

#include <cuda.h>

CUresult allocate(CUdeviceptr *block) { return cuMemAlloc(block, 64); }

static void *called_directly(void *unused) {
  cuCtxSynchronize();
  return NULL;
}

void wait_in(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  called_directly(NULL);
  cuCtxPopCurrent(NULL);
}
