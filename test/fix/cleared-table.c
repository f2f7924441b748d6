// A new call must come before the clean-up that clears its table of functions.
//
// RUN: %check_fix %s

#include <cuda.h>

struct driver {
  CUresult (*cuCtxPushCurrent)(CUcontext);
  CUresult (*cuCtxPopCurrent)(CUcontext *);
  CUresult (*cuCtxSynchronize)(void);
};
struct decoder { struct driver *cu; CUcontext ctx; };
struct codec { struct decoder *state; };
int probe(int);

static void finish_decoder(struct codec *codec) {
  struct decoder *d = codec->state;
  d->cu->cuCtxPushCurrent(d->ctx);
  d->cu->cuCtxSynchronize();
  d->cu->cuCtxPopCurrent(NULL);
  d->cu = NULL;
}

int start(struct codec *codec) {
  struct decoder *d = codec->state;
  if (probe(0) < 0)
    goto error;
  if (d->cu->cuCtxPushCurrent(d->ctx))
    goto error;
  if (d->cu->cuCtxSynchronize())
    goto error;
  if (probe(1) < 0)
    goto error;
  if (probe(2) < 0)
    goto error;
  if (d->cu->cuCtxPopCurrent(NULL))
    goto error;
  return 0;
error:
  finish_decoder(codec);
  return -1;
}

// FIXED:      {{^}}  finish_decoder(codec);
// FIXED-NEXT: {{^}}  return -1;
