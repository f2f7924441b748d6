// Every path releases what it retained, and no more.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int work(void);

void each_device(int count) {
  CUcontext all[8];
  for (int dev = 0; dev < count; ++dev)
    cuDevicePrimaryCtxRetain(&all[dev], dev);
  work();
  for (int dev = 0; dev < count; ++dev)
    cuDevicePrimaryCtxRelease(dev);
}

void remembered(CUdevice dev) {
  CUcontext ctx;
  int retained = 0;
  cuCtxGetCurrent(&ctx);
  if (!ctx)
    retained = cuDevicePrimaryCtxRetain(&ctx, dev) == CUDA_SUCCESS;
  work();
  if (retained)
    cuDevicePrimaryCtxRelease(dev);
}

void retried(CUdevice dev) {
  CUcontext ctx;
  while (cuDevicePrimaryCtxRetain(&ctx, dev) != CUDA_SUCCESS)
    if (work() < 0)
      return;
  cuDevicePrimaryCtxRelease(dev);
}

static void release(CUdevice *dev) { cuDevicePrimaryCtxRelease(*dev); }

void with_cleanup(void) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, 0);
  __attribute__((cleanup(release))) CUdevice dev = 0;
  if (work() < 0)
    return;
  work();
}
