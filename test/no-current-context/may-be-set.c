// A helper that selects a device on most of its paths, and a plan for several.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <cufftXt.h>

static int select_device(int wanted) {
  int count = 0;
  cudaGetDeviceCount(&count);
  if (wanted >= count)
    return -wanted;
  cudaSetDevice(wanted);
  return wanted;
}

void *several(void *data) {
  cufftHandle plan;
  cufftCreate(&plan);
  cufftXtExecDescriptorC2C(plan, data, data, CUFFT_FORWARD);
  return NULL;
}

int main(void) {
  CUdevice dev;
  if (select_device(0) < 0)
    return 1;
  return cuCtxGetDevice(&dev);
}
