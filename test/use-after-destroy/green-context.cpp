// What is made in a green context lives as long as the primary does.
//
// REQUIRES: green-contexts
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

static CUevent timeOnASlice(CUdevice device) {
  CUdevResource sms;
  CUdevResourceDesc description;
  CUgreenCtx slice;
  CUcontext view;
  CUevent stop;
  cuDeviceGetDevResource(device, &sms, CU_DEV_RESOURCE_TYPE_SM);
  cuDevResourceGenerateDesc(&description, &sms, 1);
  cuGreenCtxCreate(&slice, description, device, CU_GREEN_CTX_DEFAULT_STREAM);
  cuCtxFromGreenCtx(&view, slice);
  cuCtxPushCurrent(view);
  cuEventCreate(&stop, CU_EVENT_DEFAULT);
  cuCtxPopCurrent(nullptr);
  cuGreenCtxDestroy(slice);
  return stop;
}

int main() {
  cuInit(0);
#ifdef CORRECT
  CUcontext primary;
  cuDevicePrimaryCtxRetain(&primary, 0);
#endif
  CUevent stop = timeOnASlice(0);
  cuEventDestroy(stop);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuEventDestroy' uses event 'stop' after the last release of its context, which fails and may crash [cudactx-use-after-destroy]
  // CHECK-NEXT: :[[@LINE-15]]:3: note: it is made here
  // CHECK-NEXT: :[[@LINE-4]]:18: note: through this call to 'timeOnASlice'
  // CHECK-NEXT: :[[@LINE-15]]:3: note: the last reference is released here
}
