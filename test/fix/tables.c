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

// FIXED:      static CUresult retain_primary(const struct driver *driver, CUcontext *context, CUdevice device) {
// FIXED-NEXT:   CUresult status = driver->DevicePrimaryCtxRetain(context, device);
// FIXED-NEXT:   if (status == CUDA_SUCCESS) {
// FIXED-NEXT:     status = driver->CtxPushCurrent(*context);
// FIXED-NEXT:     if (status != CUDA_SUCCESS) {
// FIXED-NEXT:       driver->DevicePrimaryCtxRelease(device);
// FIXED-NEXT:       *context = NULL;
// FIXED-NEXT:     }
// FIXED-NEXT:   }
// FIXED-NEXT:   return status;
// FIXED-NEXT: }
// FIXED:        if (retain_primary(cu, &ctx, dev))
// FIXED:        MUST(cu->CtxPopCurrent(NULL));
// FIXED-NEXT:   MUST(cu->DevicePrimaryCtxRelease(dev));
