// A set-up function leaves its context current on purpose.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int start_gpu(int ordinal) {
  CUdevice dev;
  CUcontext ctx;
  if (cuInit(0) || cuDeviceGet(&dev, ordinal))
    return -1;
  return cuCtxCreate(&ctx, NULL, 0, dev) ? -1 : 0;
}
