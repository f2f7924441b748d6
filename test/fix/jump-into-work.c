// A destroy after the label would get a handle that was never set.
//
// RUN: %check_cudactx %s
// RUN: %check_no_fix %s

#include <cuda.h>

int run(CUdevice device, CUdeviceptr memory, int skip) {
  CUcontext own;
  if (skip)
    goto done;
  cuCtxCreate(&own, NULL, 0, device);
  // CHECK: :[[@LINE-1]]:3: warning: context 'own' created here is never destroyed
  // CHECK: :[[@LINE-3]]:5: note: no automatic fix: this jump leads past the call, into its work
  cuCtxSynchronize();
  cuCtxPopCurrent(NULL);
done:
  cuMemFree(memory);
  return 0;
}
