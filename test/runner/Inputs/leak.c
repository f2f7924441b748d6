#include <cuda.h>

int clear(CUcontext context, CUdeviceptr buffer) {
  cuCtxPushCurrent(context);
  if (!buffer)
    return 1;
  cuMemsetD8(buffer, 0, 64);
  cuCtxPopCurrent(0);
  return 0;
}
