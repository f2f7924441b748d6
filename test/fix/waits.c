// Where only the destroy waited for the work, a synchronise takes its place.
// RUN: %check_fix %s
#include "Inputs/work.h"

void download(CUdevice dev, void *host, const void *from) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, NULL, 0, dev));
  MUST(cudaMemcpyAsync(host, from, 64, cudaMemcpyDeviceToHost, 0));
  MUST(cuCtxDestroy(ctx));
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED:        MUST(cuCtxSynchronize());
// FIXED-NEXT:   MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(dev));

// A wait under another context is none for this one.
void download_beside(CUdevice dev, CUcontext other, void *host, void *from) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, NULL, 0, dev));
  MUST(cudaMemcpyAsync(host, from, 64, cudaMemcpyDeviceToHost, 0));
  MUST(cuCtxPushCurrent(other));
  MUST(cuCtxSynchronize());
  MUST(cuCtxPopCurrent(NULL));
  MUST(cuCtxDestroy(ctx));
}

// FIXED:        MUST(cuCtxPushCurrent(other));
// FIXED:        MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   MUST(cuCtxSynchronize());
// FIXED-NEXT:   MUST(cuCtxPopCurrent(NULL));
