// A plugin's entries reach their state through a void pointer, and the driver
// through a loader's table.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

struct driver {
  CUresult (*cuCtxPushCurrent)(CUcontext);
  CUresult (*cuCtxPopCurrent)(CUcontext *);
  CUresult (*cuMemcpyHtoD)(CUdeviceptr, const void *, size_t);
  CUresult (*cuMemcpyDtoH)(void *, CUdeviceptr, size_t);
  CUresult (*cuMemsetD8)(CUdeviceptr, unsigned char, size_t);
  CUresult (*cuStreamSynchronize)(CUstream);
  CUresult (*cuMemFree)(CUdeviceptr);
};

struct ring {
  const struct driver *cu;
  CUcontext gpu;
  CUstream queue;
  CUdeviceptr samples, marks;
  size_t length;
};

static int ring_write(void *state, const void *from) {
  struct ring *r = state;
  if (r->cu->cuCtxPushCurrent(r->gpu))
    return -1;
  CUresult status = r->cu->cuMemcpyHtoD(r->samples, from, r->length);
  r->cu->cuCtxPopCurrent(NULL);
  return status ? -1 : 0;
}

static int ring_read(void *state, void *to) {
  struct ring *r = state;
  if (r->cu->cuCtxPushCurrent(r->gpu))
    return -1;
  CUresult status = r->cu->cuMemcpyDtoH(to, r->samples, r->length);
  r->cu->cuCtxPopCurrent(NULL);
  return status ? -1 : 0;
}

// Only the first of its calls is reported.
static void ring_mute(void *state) {
  struct ring *r = state;
#ifdef CORRECT
  r->cu->cuCtxPushCurrent(r->gpu);
#endif
  r->cu->cuMemsetD8(r->samples, 0, r->length);
  // CHECK: :[[@LINE-1]]:10: warning: 'cuMemsetD8' fails unless the caller has a context current, as 'ring_mute' does not make 'gpu' current for it [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE-24]]:14: note: 'ring_write' makes it current here
  r->cu->cuMemsetD8(r->marks, 0, r->length);
#ifdef CORRECT
  r->cu->cuCtxPopCurrent(NULL);
#endif
}

// These calls work with no context.
static void ring_stop(void *state) {
  struct ring *r = state;
  r->cu->cuStreamSynchronize(r->queue);
  r->cu->cuMemFree(r->samples);
}

const struct sink {
  int (*write)(void *, const void *);
  int (*read)(void *, void *);
  void (*mute)(void *);
  void (*stop)(void *);
} ring_sink = {ring_write, ring_read, ring_mute, ring_stop};
