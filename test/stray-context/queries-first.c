// The calls before the selection need no context.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>
#include <stdio.h>

int main(void) {
  int gpus, driver, current;
  void *grid;
  cudaError_t error = cudaGetDeviceCount(&gpus);
  if (error != cudaSuccess) {
    puts(cudaGetErrorString(error));
    return 1;
  }
  cudaDriverGetVersion(&driver);
  cudaGetDevice(&current);
  printf("driver %d, device %d of %d\n", driver, current, gpus);

  cudaSetDevice(gpus - 1);
  cudaMalloc(&grid, 4096);
  cudaFree(grid);
  return 0;
}
