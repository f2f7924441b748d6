// Calls that need no context are not mixing, nor are the user's own functions.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <cufft.h>

cudaError_t cudaLoadSettings(void);
void cufftDescribe(void);
static int cudaIsWanted(void) { return 1; }

int main(void) {
  CUcontext ctx;
  struct cudaDeviceProp properties;
  int value;
  cuInit(0);
  cuCtxCreate(&ctx, NULL, 0, 0);
  cudaGetDeviceCount(&value);
  cudaGetDeviceProperties(&properties, 0);
  cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0);
  cudaGetDevice(&value);
  cudaRuntimeGetVersion(&value);
  cudaDriverGetVersion(&value);
  cudaGetErrorString(cudaGetLastError());
  cufftGetVersion(&value);
  cudaLoadSettings();
  cufftDescribe();
  cudaIsWanted();
  cuCtxDestroy(ctx);
}
