// Creating a green context makes nothing current.
//
// REQUIRES: green-contexts
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

int main(void) {
  CUdevResource sms, half, rest;
  CUdevResourceDesc description;
  CUgreenCtx green;
  CUcontext view;
  CUdeviceptr cache;
  unsigned groups = 1;
  cuInit(0);
  cuDeviceGetDevResource(0, &sms, CU_DEV_RESOURCE_TYPE_SM);
  cuDevSmResourceSplitByCount(&half, &groups, &sms, &rest, 0, 16);
  cuDevResourceGenerateDesc(&description, &half, 1);
  cuGreenCtxCreate(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM);
  cuCtxFromGreenCtx(&view, green);
#ifdef CORRECT
  cuCtxSetCurrent(view);
#endif
  cuMemAlloc(&cache, 1 << 20);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuMemAlloc' fails here, as no context is current [cudactx-no-current-context]
  cuMemFree(cache);
  cuGreenCtxDestroy(green);
}
