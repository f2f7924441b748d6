// The failed push jumps to the same label, where a pop would take the created
// context's entry.
//
// RUN: %check_cudactx %s
// RUN: %check_fix %s

#include <cuda.h>

int run(CUcontext other, CUdevice device) {
  CUcontext own;
  int failed = 1;
  cuCtxCreate(&own, NULL, 0, device);
  // CHECK: :[[@LINE+1]]:7: warning: context 'other' pushed here is still on the stack when 'run' returns
  if (cuCtxPushCurrent(other) != CUDA_SUCCESS)
    goto done;
  if (cuCtxSynchronize() != CUDA_SUCCESS)
    goto done;
  // FIXED:      if (cuCtxSynchronize() != CUDA_SUCCESS) {
  // FIXED-NEXT:   cuCtxPopCurrent(NULL);
  // FIXED-NEXT:   goto done;
  failed = 0;
  cuCtxPopCurrent(NULL);
done:
  // FIXED:      {{^}}done:
  // FIXED-NOT:  {{^}}  cuCtxPopCurrent
  cuCtxDestroy(own);
  return failed;
}
