// Only the parent gives a reference back.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <unistd.h>

void with_a_child(void) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, 0);
  if (fork() == 0)
    return;
  cuDevicePrimaryCtxRelease(0);
}
