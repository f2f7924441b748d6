// With no flag to say so, the host side of a .cu file is the one checked.

// RUN: %tidy --checks='-*,cudactx-*' %s -- --cuda-path=%cuda_root -nocudalib | FileCheck %s

#include <cuda.h>

__global__ void fill(int *data) { data[threadIdx.x] = 1; }

#ifndef __CUDA_ARCH__
void run(CUcontext context, int *data) {
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} [cudactx-push-pop]
  cuCtxPushCurrent(context);
  if (!data)
    return;
  fill<<<1, 32>>>(data);
  cuCtxPopCurrent(nullptr);
}
#endif
