// A C struct keeps the device, unless its layout is relied on.
// RUN: %check_fix %s
#include "Inputs/work.h"

#include <cufft.h>

typedef struct {
  CUcontext ctx;
  cufftHandle plan;
} fft;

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

void fft_free(fft *self) {
  cufftDestroy(self->plan);
  cuCtxDestroy(self->ctx);
  free(self);
}

struct paired {
  CUdevice dev;
  CUcontext ctx;
};

void paired_init(struct paired *p, int ordinal) {
  MUST(cuDeviceGet(&p->dev, ordinal));
  MUST(cuCtxCreate(&p->ctx, NULL, 0, p->dev));
  WORK();
}

void paired_free(struct paired *q) {
  if (q->ctx)
    cuCtxDestroy(q->ctx);
}

struct positional {
  CUcontext ctx;
  int size;
};

static void positional_open(struct positional *p, CUdevice dev) {
  MUST(cuCtxCreate(&p->ctx, NULL, 0, dev));
}

int use_positional(CUdevice dev) {
  struct positional p = {NULL, 64};
  positional_open(&p, dev);
  WORK();
  cuCtxDestroy(p.ctx);
  return p.size;
}
