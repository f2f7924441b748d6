// A global handle gets a global device, unless it has one.
// RUN: %check_fix %s
#include "Inputs/work.h"

static CUcontext lone; /* the first context */
static CUcontext paired;
static CUdevice paired_on;

// FIXED:      static CUdevice lone_device;

static void open_lone(int ordinal) {
  CUdevice dev;
  MUST(cuDeviceGet(&dev, ordinal));
  MUST(cuCtxCreate(&lone, NULL, 0, dev));
}

// FIXED:        lone_device = dev;
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRetain(&lone, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(lone));

static void close_lone(void) {
  cuCtxDestroy(lone);
  lone = NULL;
}

// FIXED:        cuCtxPopCurrent(NULL);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(lone_device);

static void open_paired(int ordinal) {
  MUST(cuDeviceGet(&paired_on, ordinal));
  MUST(cuCtxCreate(&paired, NULL, 0, paired_on));
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&paired, paired_on));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(paired));

static void close_paired(void) {
  if (!paired)
    return;
  cuCtxDestroy(paired);
}

// FIXED:        cuCtxPopCurrent(NULL);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(paired_on);

int main(void) {
  open_lone(0);
  WORK();
  close_lone();
  open_paired(0);
  WORK();
  close_paired();
  return 0;
}
