// A C struct keeps the device, unless its layout is relied on.
// RUN: %check_fix %s
#include "Inputs/work.h"

#include <cufft.h>

typedef struct {
  CUcontext ctx;
  cufftHandle plan;
} fft;

// FIXED:        CUcontext ctx;
// FIXED-NEXT:   CUdevice ctx_device;
// FIXED-NEXT:   cufftHandle plan;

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

// FIXED:      static CUresult retain_primary(CUcontext *context, CUdevice device) {
// FIXED-NEXT:   CUresult status = cuDevicePrimaryCtxRetain(context, device);
// FIXED-NEXT:   if (status == CUDA_SUCCESS) {
// FIXED-NEXT:     status = cuCtxPushCurrent(*context);
// FIXED-NEXT:     if (status != CUDA_SUCCESS) {
// FIXED-NEXT:       cuDevicePrimaryCtxRelease(device);
// FIXED-NEXT:       *context = NULL;
// FIXED-NEXT:     }
// FIXED-NEXT:   }
// FIXED-NEXT:   return status;
// FIXED-NEXT: }
// FIXED:        f->ctx_device = dev;
// FIXED-NEXT:   if (retain_primary(&f->ctx, dev) != CUDA_SUCCESS) {

void fft_free(fft *self) {
  cufftDestroy(self->plan);
  cuCtxDestroy(self->ctx);
  free(self);
}

// FIXED:        if (self->ctx) {
// FIXED-NEXT:     cuCtxPopCurrent(NULL);
// FIXED-NEXT:     cuDevicePrimaryCtxRelease(self->ctx_device);
// FIXED-NEXT:   }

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

// FIXED:      static CUdevice device_of_context(CUcontext context) {
// FIXED-NEXT:   CUdevice device = -1;
// FIXED-NEXT:   cuCtxPushCurrent(context);
// FIXED-NEXT:   cuCtxGetDevice(&device);
// FIXED-NEXT:   cuCtxPopCurrent(NULL);
// FIXED-NEXT:   return device;
// FIXED-NEXT: }
// FIXED:        if (p.ctx) {
// FIXED-NEXT:     cuCtxPopCurrent(NULL);
// FIXED-NEXT:     cuDevicePrimaryCtxRelease(device_of_context(p.ctx));
// FIXED-NEXT:   }
