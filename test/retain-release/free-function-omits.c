// A free function is known by what it frees, and must release too.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>
#include <stdlib.h>

typedef struct {
  CUdevice device;
  CUcontext context;
  CUmodule kernels;
} hasher_t;

hasher_t *hasher_from_image(CUdevice device, const void *image) {
  hasher_t *self = malloc(sizeof(hasher_t));
  if (!self)
    return NULL;
  self->device = device;
  cuDevicePrimaryCtxRetain(&self->context, device);
  // CHECK: :[[@LINE-1]]:3: warning: primary context 'self->context' retained here is not released by 'hasher_done' [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE+7]]:6: note: 'hasher_done' frees what was made in it, and leaves it behind
  cuCtxPushCurrent(self->context);
  cuModuleLoadData(&self->kernels, image);
  cuCtxPopCurrent(NULL);
  return self;
}

void hasher_done(hasher_t *self) {
  if (!self)
    return;
  cuModuleUnload(self->kernels);
#ifdef CORRECT
  cuDevicePrimaryCtxRelease(self->device);
#endif
  free(self);
}
