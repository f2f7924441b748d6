#include <cuda.h>

void leave_gpu(void);

void wait_then(CUcontext context, void (*done)(void)) {
  cuCtxPushCurrent(context);
  cuCtxSynchronize();
  done();
}

void clear_then(CUcontext context, CUdeviceptr buffer, void (*done)(void)) {
  cuCtxPushCurrent(context);
  cuMemsetD8(buffer, 0, 64);
  done();
}

void clear(CUcontext context, CUdeviceptr buffer) {
  cuCtxPushCurrent(context);
  cuMemsetD8(buffer, 0, 64);
  leave_gpu();
}
