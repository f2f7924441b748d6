// Dropping one of an unknown number of users is no evidence of a release.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"

struct device {
  CUcontext ctx;
  int users;
};
struct device *device_of(CUdeviceptr memory);

static void unref(struct device *d) {
  if (--d->users == 0)
    cuDevicePrimaryCtxRelease(0);
}

void free_one(CUdeviceptr memory) {
  CUcontext ctx;
  MUST(cuDevicePrimaryCtxRetain(&ctx, 0));
  MUST(cuMemFree(memory));
  unref(device_of(memory));
  cuDevicePrimaryCtxRelease(0);
}
