// Memory, waits, and work on a stream of the right context.
//
// RUN: %check_cudactx %s

#include <cuda.h>

void share(const void *image) {
  CUcontext first, second;
  CUdeviceptr block;
  CUevent event;
  CUstream own, other;
  CUmodule module;
  CUfunction kernel;
  cuCtxCreate(&first, NULL, 0, 0);
  cuMemAlloc(&block, 64);
  cuEventCreate(&event, 0);
  cuStreamCreate(&own, 0);
  cuModuleLoadData(&module, image);
  cuModuleGetFunction(&kernel, module, "kernel");

  cuCtxCreate(&second, NULL, 0, 0);
  cuStreamCreate(&other, 0);
  cuMemsetD8(block, 0, 64);
  cuEventRecord(event, own);
  cuStreamWaitEvent(other, event, 0);
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, own, NULL, NULL);
  cuMemFree(block);
  cuCtxDestroy(second);
  cuCtxDestroy(first);
}
