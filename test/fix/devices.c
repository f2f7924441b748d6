// The release gets the device of the retain, from wherever is sure.
// RUN: %check_fix %s
#include "Inputs/work.h"

void changed(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, NULL, 0, dev));
  WORK();
  ++dev;
  MUST(cuCtxDestroy(ctx));
}

// FIXED:        CUdevice ctx_device;
// FIXED-NEXT:   ctx_device = dev;
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED:        MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(ctx_device));

void out_of_scope(void) {
  CUcontext ctx = NULL;
  {
    CUdevice dev;
    MUST(cuDeviceGet(&dev, 0));
    MUST(cuCtxCreate(&ctx, NULL, 0, dev));
  }
  WORK();
  MUST(cuCtxDestroy(ctx));
}

// FIXED:        CUdevice ctx_device = 0;
// FIXED:          ctx_device = dev;
// FIXED-NEXT:     MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:     MUST(cuCtxPushCurrent(ctx));
// FIXED:        MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(ctx_device));

void shadowed(CUdevice dev) {
  CUcontext name_clash;
  int name_clash_device = 0;
  MUST(cuCtxCreate(&name_clash, NULL, 0, dev));
  WORK();
  {
    int dev = name_clash_device;
    MUST(cuCtxDestroy(name_clash));
    printf("%d\n", dev);
  }
}

// FIXED:        CUdevice name_clash_device2;
// FIXED:        name_clash_device2 = dev;
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRetain(&name_clash, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(name_clash));
// FIXED:          MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:     MUST(cuDevicePrimaryCtxRelease(name_clash_device2));

static void make(CUcontext *out, CUdevice dev) {
  MUST(cuCtxCreate(out, NULL, 0, dev));
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(out, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(*out));

static void drop(CUcontext given) { MUST(cuCtxDestroy(given)); }

// FIXED:      static void drop(CUcontext given) { CUdevice device; MUST(cuCtxGetDevice(&device)); MUST(cuCtxPopCurrent(NULL)); MUST(cuDevicePrimaryCtxRelease(device)); }

void through_wrappers(CUdevice dev) {
  CUcontext ctx;
  make(&ctx, dev);
  WORK();
  drop(ctx);
}

void reused(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, NULL, 0, dev));
  WORK();
  MUST(cuCtxDestroy(ctx));
  MUST(cuCtxCreate(&ctx, NULL, 0, dev));
  WORK();
  MUST(cuCtxDestroy(ctx));
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED:        MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(dev));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED:        MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(dev));

struct session {
  CUdevice wanted;
  CUcontext context;
  int is_open;
};

// FIXED:        CUdevice context_device;

// A second call changes the device, and leaves the context as it is.
void session_open(struct session *s, CUdevice dev) {
  s->wanted = dev;
  if (s->is_open)
    return;
  MUST(cuCtxCreate(&s->context, NULL, 0, s->wanted));
  s->is_open = 1;
  WORK();
}

// FIXED:        s->context_device = s->wanted;
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRetain(&s->context, s->wanted));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(s->context));

void session_close(struct session *s) {
  if (s->context)
    cuCtxDestroy(s->context);
}

// FIXED:        if (s->context) {
// FIXED-NEXT:     cuCtxPopCurrent(NULL);
// FIXED-NEXT:     cuDevicePrimaryCtxRelease(s->context_device);
// FIXED-NEXT:   }

// The variable has the last device by the time of the destroys.
void one_variable(int count) {
  CUcontext all[8];
  CUdevice dev;
  for (int i = 0; i < count; ++i) {
    MUST(cuDeviceGet(&dev, i));
    MUST(cuCtxCreate(&all[i], NULL, 0, dev));
    WORK();
    MUST(cuCtxPopCurrent(NULL));
  }
  for (int i = 0; i < count; ++i)
    MUST(cuCtxDestroy(all[i]));
}

// FIXED:          MUST(cuDevicePrimaryCtxRetain(&all[i], dev));
// FIXED-NEXT:     MUST(cuCtxPushCurrent(all[i]));
// FIXED:        for (int i = 0; i < count; ++i) {
// FIXED-NEXT:     CUdevice device;
// FIXED-NEXT:     MUST(cuCtxPushCurrent(all[i]));
// FIXED-NEXT:     MUST(cuCtxGetDevice(&device));
// FIXED-NEXT:     MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:     MUST(cuDevicePrimaryCtxRelease(device));
// FIXED-NEXT:   }
