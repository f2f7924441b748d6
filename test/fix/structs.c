// A C struct keeps the device, unless its layout is relied on.
// RUN: %check_fix %s
#include "Inputs/work.h"

#include <cufft.h>

typedef struct {
  CUcontext ctx;
  cufftHandle plan;
} fft;

// FIXED:        CUdevice ctx_device;

fft *fft_new(CUdevice dev) {
  fft *f = calloc(1, sizeof *f);
  if (!f)
    return NULL;
  if (cuCtxCreate(&f->ctx, NULL, 0, dev) != CUDA_SUCCESS) {
    free(f);
    return NULL;
  }
  MUST(cufftPlan1d(&f->plan, 64, CUFFT_C2C, 1));
  return f;
}

// FIXED:        f->ctx_device = dev;
// FIXED-NEXT:   if (cuDevicePrimaryCtxRetain(&f->ctx, dev) != CUDA_SUCCESS) {
// FIXED:        cuCtxPushCurrent(f->ctx);

void fft_free(fft *self) {
  cufftDestroy(self->plan);
  cuCtxDestroy(self->ctx);
  free(self);
}

// FIXED:        cuCtxPopCurrent(NULL);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(self->ctx_device);

struct paired {
  CUdevice dev;
  CUcontext ctx;
};

void paired_init(struct paired *p, int ordinal) {
  MUST(cuDeviceGet(&p->dev, ordinal));
  MUST(cuCtxCreate(&p->ctx, NULL, 0, p->dev));
  WORK();
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&p->ctx, p->dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(p->ctx));

void paired_free(struct paired *q) {
  if (q->ctx)
    cuCtxDestroy(q->ctx);
}

// FIXED:        if (q->ctx) {
// FIXED-NEXT:     cuCtxPopCurrent(NULL);
// FIXED-NEXT:     cuDevicePrimaryCtxRelease(q->dev);
// FIXED-NEXT:   }

struct positional {
  CUcontext ctx;
  int size;
};

static void positional_open(struct positional *p, CUdevice dev) {
  MUST(cuCtxCreate(&p->ctx, NULL, 0, dev));
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&p->ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(p->ctx));

int use_positional(CUdevice dev) {
  struct positional p = {NULL, 64};
  positional_open(&p, dev);
  WORK();
  cuCtxDestroy(p.ctx);
  return p.size;
}

// FIXED:        CUdevice device;
// FIXED-NEXT:   cuCtxGetDevice(&device);
// FIXED-NEXT:   cuCtxPopCurrent(NULL);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(device);
