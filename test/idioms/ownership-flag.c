// The flag and the handle are set by separate entry points.
//
// RUN: %check_cudactx %s

#include <cuda.h>

enum { SHARED = 1, OWNED = 2 };

struct device {
  CUcontext ctx;
  unsigned flags;
};

void device_borrow(struct device *d) {
  cuCtxGetCurrent(&d->ctx);
  d->flags = SHARED;
}

void device_create(struct device *d) {
  cuCtxCreate(&d->ctx, NULL, 0, 0);
  cuCtxPopCurrent(NULL);
  d->flags |= OWNED;
}

void device_close(struct device *d) {
  if (d->flags & OWNED)
    cuCtxDestroy(d->ctx);
}
