// Calls through a table stay calls through that table.
// RUN: %check_fix %s
#include "Inputs/work.h"

struct driver {
  CUresult (*CtxCreate)(CUcontext *, unsigned, CUdevice);
  CUresult (*CtxDestroy)(CUcontext);
  CUresult (*CtxPushCurrent)(CUcontext);
  CUresult (*CtxPopCurrent)(CUcontext *);
  CUresult (*DevicePrimaryCtxRetain)(CUcontext *, CUdevice);
  CUresult (*DevicePrimaryCtxRelease)(CUdevice);
};

void *dlsym(void *, const char *);

void load(struct driver *cu, void *library) {
  *(void **)&cu->CtxCreate = dlsym(library, "cuCtxCreate_v2");
  *(void **)&cu->CtxDestroy = dlsym(library, "cuCtxDestroy_v2");
  *(void **)&cu->CtxPushCurrent = dlsym(library, "cuCtxPushCurrent_v2");
  *(void **)&cu->CtxPopCurrent = dlsym(library, "cuCtxPopCurrent_v2");
  *(void **)&cu->DevicePrimaryCtxRetain = dlsym(library, "cuDevicePrimaryCtxRetain");
  *(void **)&cu->DevicePrimaryCtxRelease = dlsym(library, "cuDevicePrimaryCtxRelease_v2");
}

int use(const struct driver *cu, CUdevice dev) {
  CUcontext ctx;
  if (cu->CtxCreate(&ctx, 0, dev))
    return 1;
  WORK();
  MUST(cu->CtxDestroy(ctx));
  return 0;
}

// FIXED:        if (cu->DevicePrimaryCtxRetain(&ctx, dev))
// FIXED:        cu->CtxPushCurrent(ctx);
// FIXED:        MUST(cu->CtxPopCurrent(NULL));
// FIXED-NEXT:   MUST(cu->DevicePrimaryCtxRelease(dev));
