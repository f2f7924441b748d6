// A store in a field is a hand-over, and callbacks pair up by field.
//
// RUN: %check_cudactx %s

#include <cuda.h>

struct state {
  CUdevice dev;
  CUcontext ctx;
};

struct filter {
  int (*init)(void *);
  void (*uninit)(void *);
};

static int init(void *opaque) {
  struct state *s = opaque;
  return cuDevicePrimaryCtxRetain(&s->ctx, s->dev) ? -1 : 0;
}

static void uninit(void *opaque) {
  struct state *s = opaque;
  if (s->ctx)
    cuDevicePrimaryCtxRelease(s->dev);
}

const struct filter sharpen = {init, uninit};
