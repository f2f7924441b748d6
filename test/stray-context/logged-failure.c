// Work that follows a failed selection was still meant for the chosen device.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>
#include <stdio.h>

int main(void) {
  void *memory;
  if (cudaSetDevice(1) != cudaSuccess)
    puts("no second device");
  cudaMalloc(&memory, 64);
  cudaFree(memory);
}
