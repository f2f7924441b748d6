// A sibling tests the context before its push, so the entry may have none.
// RUN: %check_unsafe_fix %s
#include <cuda.h>

struct encoder {
  CUcontext context;
  CUdeviceptr frame;
};

void encoder_clear(struct encoder *e) {
  cuCtxPushCurrent(e->context);
  cuMemsetD8(e->frame, 0, 64);
  cuCtxPopCurrent(NULL);
}

void encoder_flush(struct encoder *e) {
  if (e->context)
    cuCtxPushCurrent(e->context);
  cuMemsetD8(e->frame, 1, 64);
  if (e->context)
    cuCtxPopCurrent(NULL);
}

void encoder_resize(struct encoder *e, size_t size) {
  cuMemAlloc(&e->frame, size);
}

// FIXED:      void encoder_resize(struct encoder *e, size_t size) {
// FIXED-NEXT:   cuCtxPushCurrent(e->context);
// FIXED-NEXT:   cuMemAlloc(&e->frame, size);
// FIXED-NEXT:   cuCtxPopCurrent(NULL);
