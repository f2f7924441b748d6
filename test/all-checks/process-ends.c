// A path that ends the process leaks nothing.
//
// RUN: %check_cudactx %s

#include <assert.h>
#include <cuda.h>
#include <stdlib.h>

int ready(void);
_Noreturn void die(void);

void hold_everything(void) {
  CUcontext primary, own;
  cuDevicePrimaryCtxRetain(&primary, 0);
  cuCtxPushCurrent(primary);
  cuCtxCreate(&own, NULL, 0, 0);
  if (!ready())
    exit(1);
  if (!ready())
    abort();
  if (!ready())
    die();
  assert(ready());
  cuCtxDestroy(own);
  cuCtxPopCurrent(NULL);
  cuDevicePrimaryCtxRelease(0);
}
