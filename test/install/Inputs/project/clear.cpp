#include <cuda.h>

void clear(CUcontext context, CUdeviceptr buffer, size_t size) {
  cuCtxPushCurrent(context);
  if (size == 0)
    return;
  cuMemsetD8(buffer, 0, size);
  cuCtxPopCurrent(nullptr);
}
