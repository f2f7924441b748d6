// Each caller that fails to restore the context gets its own warning and fix.
//
// RUN: %check_cudactx %s
// RUN: %check_fix %s

#include <cuda.h>

static void exchange(CUcontext wanted, CUcontext *previous) {
  cuCtxGetCurrent(previous);
  cuCtxSetCurrent(wanted);
}

int clear(CUcontext context, CUdeviceptr data) {
  CUcontext previous;
  // CHECK: :[[@LINE+2]]:3: warning: {{.*}} still replaces the caller's when 'clear' returns
  // CHECK-NEXT: :10:3: note: 'cuCtxSetCurrent' is called here
  exchange(context, &previous);
  if (cuMemsetD8(data, 0, 8))
    return 1;
  // FIXED:      if (cuMemsetD8(data, 0, 8)) {
  // FIXED-NEXT:   cuCtxSetCurrent(previous);
  cuCtxSetCurrent(previous);
  return 0;
}

int copy(CUcontext context, CUdeviceptr to, CUdeviceptr from) {
  CUcontext previous;
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} still replaces the caller's when 'copy' returns
  exchange(context, &previous);
  if (cuMemcpy(to, from, 8))
    return 1;
  // FIXED:      if (cuMemcpy(to, from, 8)) {
  // FIXED-NEXT:   cuCtxSetCurrent(previous);
  cuCtxSetCurrent(previous);
  return 0;
}
