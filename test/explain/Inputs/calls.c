#include <cuda.h>

int early(CUcontext context, CUdeviceptr buffer) {
  cuCtxPushCurrent(context);
  if (!buffer)
    return 1;
  cuMemsetD8(buffer, 0, 64);
  cuCtxPopCurrent(0);
  return 0;
}

void paired(CUcontext context) {
  cuCtxPushCurrent(context);
  cuCtxSynchronize();
  cuCtxPopCurrent(0);
}

void indirect(CUcontext context, void (*done)(void)) {
  cuCtxPushCurrent(context);
  cuCtxSynchronize();
  done();
}

int failing(CUcontext context, CUdeviceptr buffer) {
  cuCtxPushCurrent(context);
  if (cuMemsetD8(buffer, 0, 64) != CUDA_SUCCESS)
    return 1;
  cuCtxPopCurrent(0);
  return 0;
}

void caller(CUcontext context) { paired(context); }
