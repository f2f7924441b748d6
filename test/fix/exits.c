// An early return gets the pop and the release that it skips.
// RUN: %check_fix %s
#include "Inputs/work.h"

CUresult both(CUdevice dev, CUdeviceptr data) {
  CUcontext ctx;
  CUresult rc = cuDevicePrimaryCtxRetain(&ctx, dev);
  if (rc)
    return rc;
  MUST(cuCtxPushCurrent(ctx));
  rc = cuMemsetD8(data, 0, 1);
  if (rc)
    return rc;
  if (cuCtxSynchronize()) return CUDA_ERROR_UNKNOWN;
  MUST(cuCtxPopCurrent(NULL));
  cuDevicePrimaryCtxRelease(dev);
  return rc;
}

// FIXED:        if (rc) {
// FIXED-NEXT:     MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:     cuDevicePrimaryCtxRelease(dev);
// FIXED:        }
// FIXED-NEXT:   if (cuCtxSynchronize()) { MUST(cuCtxPopCurrent(NULL)); cuDevicePrimaryCtxRelease(dev); return CUDA_ERROR_UNKNOWN; }

int keeps_status(CUcontext ctx, CUdeviceptr data) {
  CUcontext popped;
  int rc;
  MUST(cuCtxPushCurrent(ctx));
  rc = cuMemsetD8(data, 0, 1);
  if (rc) {
    puts("failed");
    return rc;
  }
  rc = cuCtxPopCurrent(&popped);
  return rc;
}

// FIXED:          cuCtxPopCurrent(NULL);

int each_lacks_one(CUdevice dev, int size) {
  CUcontext ctx;
  if (cuDevicePrimaryCtxRetain(&ctx, dev))
    return -1;
  MUST(cuCtxPushCurrent(ctx));
  if (size < 0) {
    cuCtxPopCurrent(NULL);
    cuDevicePrimaryCtxRelease(dev);
    return -1;
  }
  if (size == 0)
    return 0; /* nothing to do */
  cuCtxSynchronize();
  cuCtxPopCurrent(NULL);
  cuDevicePrimaryCtxRelease(dev);
  return 0;
}

// FIXED:        if (size == 0) {
// FIXED-NEXT:     cuCtxPopCurrent(NULL);
// FIXED-NEXT:     cuDevicePrimaryCtxRelease(dev);
// FIXED:        }

struct driver {
  CUresult (*cuCtxPushCurrent)(CUcontext);
  CUresult (*cuCtxPopCurrent)(CUcontext *);
};
int step(void *state);

int through_table(struct driver *cu, CUcontext ctx, void *state) {
  cu->cuCtxPushCurrent(ctx);
  if (step(state) < 0)
    return -1;
  cu->cuCtxPopCurrent(NULL);
  return 0;
}

// FIXED:        if (step(state) < 0) {
// FIXED-NEXT:     cu->cuCtxPopCurrent(NULL);
// FIXED:        }

int works_in_return(CUcontext ctx, int wait) {
  MUST(cuCtxPushCurrent(ctx));
  if (wait)
    return cuCtxSynchronize();
  cuCtxPopCurrent(NULL);
  return 0;
}

// FIXED:        if (wait) {
// FIXED-NEXT:     int result = cuCtxSynchronize();
// FIXED-NEXT:     cuCtxPopCurrent(NULL);
// FIXED-NEXT:     return result;
// FIXED-NEXT:   }

void frees_table(struct driver *cu, CUcontext ctx, int last) {
  cu->cuCtxPushCurrent(ctx);
  cuCtxSynchronize();
  if (last) {
    free(cu);
    return;
  }
  cu->cuCtxPopCurrent(NULL);
}

// FIXED:          cu->cuCtxPopCurrent(NULL);

struct port { CUdevice dev; CUcontext ctx; };

struct port *frees_at_label(CUdevice dev) {
  struct port *p = malloc(sizeof *p);
  if (!p)
    return NULL;
  p->dev = dev;
  if (cuDevicePrimaryCtxRetain(&p->ctx, p->dev))
    goto failed;
  if (step(NULL) < 0)
    goto failed;
  return p;
failed:
  free(p);
  return NULL;
}

// FIXED:        if (step(NULL) < 0) {
// FIXED-NEXT:     cuDevicePrimaryCtxRelease(p->dev);
// FIXED:        }

void port_close(struct port *p) {
  cuDevicePrimaryCtxRelease(p->dev);
  free(p);
}

// What one round leaves is not owed at the next round's first exit.
void in_loop(int count) {
  for (int dev = 0; dev < count; ++dev) {
    CUcontext ctx;
    if (cuCtxCreate(&ctx, NULL, 0, dev))
      continue;
    if (cuCtxSynchronize())
      continue;
    cuCtxDestroy(ctx);
  }
}

// FIXED:          if (cuCtxSynchronize()) {
// FIXED-NEXT:       cuCtxDestroy(ctx);
// FIXED:          }
