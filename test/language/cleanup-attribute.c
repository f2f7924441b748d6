// RUN: %check_cudactx %s
#include <cuda.h>

int step(void);

static void pop(CUcontext *ctx) {
  if (*ctx)
    cuCtxPopCurrent(NULL);
}
static CUcontext push(CUcontext ctx) {
  return ctx && cuCtxPushCurrent(ctx) == CUDA_SUCCESS ? ctx : NULL;
}
#define SCOPED __attribute__((cleanup(pop)))

int every_exit(CUcontext ctx) {
  for (int i = 0; i < 3; ++i) {
    SCOPED CUcontext scope = push(ctx);
    if (step() == 1)
      continue;
    if (step() == 2)
      goto out;
    if (step() == 3)
      return -1;
  }
out:
  return 0;
}

static void release(CUdevice *device) { cuDevicePrimaryCtxRelease(*device); }

int returns_before_the_variable(CUdevice device) {
  CUcontext ctx;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-retain-release]
  cuDevicePrimaryCtxRetain(&ctx, device);
  if (step() < 0)
    return -1;
  __attribute__((cleanup(release))) CUdevice held = device;
  return step();
}
