// The set-up pops the context that it creates, so each entry has to push it.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DLEFT_CURRENT

#include <cuda.h>

static CUcontext miner;
static CUmodule kernels;

int miner_start(CUdevice device) {
  if (cuCtxCreate(&miner, NULL, 0, device))
    return -1;
#ifndef LEFT_CURRENT
  cuCtxPopCurrent(NULL);
#endif
  return 0;
}

int miner_load(const void *image) {
  return cuModuleLoadData(&kernels, image) ? -1 : 0;
  // CHECK: :[[@LINE-1]]:10: warning: 'cuModuleLoadData' fails unless the caller has a context current, as 'miner_load' does not make 'miner' current for it [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE-11]]:7: note: 'miner_start' creates it here, and pops it
}

void miner_stop(void) { cuCtxDestroy(miner); }
