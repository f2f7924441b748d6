// A global handle gets a global device, unless it has one.
// RUN: %check_fix %s
#include "Inputs/work.h"

static CUcontext lone; /* the first context */
static CUcontext paired;
static CUdevice paired_on;

static void open_lone(int ordinal) {
  CUdevice dev;
  MUST(cuDeviceGet(&dev, ordinal));
  MUST(cuCtxCreate(&lone, NULL, 0, dev));
}

static void close_lone(void) {
  cuCtxDestroy(lone);
  lone = NULL;
}

static void open_paired(int ordinal) {
  MUST(cuDeviceGet(&paired_on, ordinal));
  MUST(cuCtxCreate(&paired, NULL, 0, paired_on));
}

static void close_paired(void) {
  if (!paired)
    return;
  cuCtxDestroy(paired);
}

int main(void) {
  open_lone(0);
  WORK();
  close_lone();
  open_paired(0);
  WORK();
  close_paired();
  return 0;
}
