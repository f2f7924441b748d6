// Callers will hand a plain pointer to the runtime, in another context.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT --config="{CheckOptions: {cudactx.OnlyHazards: true}}"
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DOFFERS_PRIMARY
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DADOPTS
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DDRIVER_POINTER

#include <cuda.h>

struct camera {
  CUcontext ctx;
  CUdeviceptr depth;
};

int camera_open(struct camera *cam, CUdevice device) {
  if (cuCtxCreate(&cam->ctx, NULL, 0, device))
  // CHECK: :[[@LINE-1]]:7: warning: context 'cam->ctx' created here holds memory that 'camera_depth' lends to callers, whose runtime work is in another context; retaining the primary context lets them share it [cudactx-runtime-mixing]
  // CHECK-NEXT: :[[@LINE+3]]:3: note: the memory is allocated here
  // CHECK-NEXT: :[[@LINE+20]]:8: note: 'camera_depth' lends it as a plain pointer
    return -1;
  cuMemAlloc(&cam->depth, 640 * 480 * sizeof(float));
  cuCtxPopCurrent(NULL);
  return 0;
}

#ifdef OFFERS_PRIMARY
int camera_open_shared(struct camera *cam, CUdevice device) {
  return cuDevicePrimaryCtxRetain(&cam->ctx, device) ? -1 : 0;
}
#endif

#ifdef ADOPTS
void camera_open_in(struct camera *cam, CUcontext theirs) { cam->ctx = theirs; }
#endif

#ifdef DRIVER_POINTER
CUdeviceptr camera_depth(struct camera *cam) { return cam->depth; }
#else
float *camera_depth(struct camera *cam) { return (float *)cam->depth; }
#endif
