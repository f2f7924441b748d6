// A name that only resembles the driver's gives way to its body.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int ready(void);
static int pushes;

static CUresult count_cuCtxPushCurrent(CUcontext ctx) {
  ++pushes;
  return CUDA_SUCCESS;
}

void only_counts(CUcontext ctx) {
  count_cuCtxPushCurrent(ctx);
  cuCtxSynchronize();
}
