// NOLINT on the reported line silences the warning and its fix, and no other.

// RUN: %check_cudactx %s
// RUN: %check_fix %s

#include <cuda.h>

void silenced(CUcontext context, int size) {
  cuCtxPushCurrent(context); // NOLINT(cudactx-push-pop)
  if (size == 1)
    return;
  cuCtxPopCurrent(NULL);
}
// FIXED:      if (size == 1)
// FIXED-NEXT:   return;

void silencedFromAbove(CUcontext context, int size) {
  // NOLINTNEXTLINE(cudactx-*)
  cuCtxPushCurrent(context);
  if (size == 2)
    return;
  cuCtxPopCurrent(NULL);
}
// FIXED:      if (size == 2)
// FIXED-NEXT:   return;

void namesAnotherCheck(CUcontext context, int size) {
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} [cudactx-push-pop]
  cuCtxPushCurrent(context); // NOLINT(cudactx-runtime-mixing)
  if (size == 3)
    return;
  cuCtxPopCurrent(NULL);
}
// FIXED:      if (size == 3) {
// FIXED-NEXT:   cuCtxPopCurrent(
