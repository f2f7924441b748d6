// A reset that ends a program or a worker, even with memory still allocated.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    cudaDeviceReset();
    exit(1);
  }
}

void *worker(void *device) {
  void *block;
  cudaSetDevice(*(int *)device);
  cudaMalloc(&block, 64);
  cudaFree(block);
  cudaDeviceReset();
  return NULL;
}

static void finish(void) {
  cudaDeviceSynchronize();
  cudaDeviceReset();
}

int main(void) {
  void *block;
  check(cudaMalloc(&block, 64));
  check(cudaMemset(block, 0, 64));
  finish();
  puts("done");
}
