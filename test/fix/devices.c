// The release gets the device of the retain, from wherever is sure.
// RUN: %check_fix %s
#include "Inputs/work.h"

void changed(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, NULL, 0, dev));
  WORK();
  ++dev;
  MUST(cuCtxDestroy(ctx));
}

void out_of_scope(void) {
  CUcontext ctx = NULL;
  {
    CUdevice dev;
    MUST(cuDeviceGet(&dev, 0));
    MUST(cuCtxCreate(&ctx, NULL, 0, dev));
  }
  WORK();
  MUST(cuCtxDestroy(ctx));
}

void shadowed(CUdevice dev) {
  CUcontext name_clash;
  int name_clash_device = 0;
  MUST(cuCtxCreate(&name_clash, NULL, 0, dev));
  WORK();
  {
    int dev = name_clash_device;
    MUST(cuCtxDestroy(name_clash));
    printf("%d\n", dev);
  }
}

static void make(CUcontext *out, CUdevice dev) {
  MUST(cuCtxCreate(out, NULL, 0, dev));
}

static void drop(CUcontext given) { MUST(cuCtxDestroy(given)); }

void through_wrappers(CUdevice dev) {
  CUcontext ctx;
  make(&ctx, dev);
  WORK();
  drop(ctx);
}
