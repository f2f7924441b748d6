// The set-up retains only if its caller has no context, and the teardown
// releases either way.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

struct overlay {
  CUdevice device;
  CUcontext ctx;
  int retained;
};

static int overlay_attach(struct overlay *o) {
  o->retained = 0;
  cuCtxGetCurrent(&o->ctx);
  if (o->ctx)
    return 0;
  if (cuDevicePrimaryCtxRetain(&o->ctx, o->device))
    return -1;
  o->retained = 1;
  return 0;
}

static void overlay_detach(struct overlay *o) {
#ifdef CORRECT
  if (!o->retained)
    return;
#endif
  if (o->ctx)
    cuDevicePrimaryCtxRelease(o->device);
    // CHECK: :[[@LINE-1]]:5: warning: the primary context of device 'o->device' is released here though 'overlay_attach' may not have retained it; that fails, or takes another holder's reference [cudactx-retain-release]
    // CHECK-NEXT: :[[@LINE-19]]:12: note: 'overlay_attach' can finish without a retain
    // CHECK-NEXT: :[[@LINE-15]]:7: note: on other paths it is retained here
}

const struct hooks {
  int (*attach)(struct overlay *);
  void (*detach)(struct overlay *);
} overlay_hooks = {overlay_attach, overlay_detach};
