// main may reset between runs, since it sees that nothing is alive.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>

int main(void) {
  cudaDeviceReset();
  for (int run = 0; run < 3; ++run) {
    void *block;
    cudaMalloc(&block, 64);
    cudaFree(block);
    cudaDeviceReset();
  }
}
