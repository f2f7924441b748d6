// Device 0 gets its part of the work, with or without being selected.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s -- -DLOOP

#include <cuda_runtime_api.h>

int main(void) {
  void *host, *tiles[8];
  cudaMallocHost(&host, 4096);
#ifdef LOOP
  int gpus;
  cudaGetDeviceCount(&gpus);
  for (int gpu = 0; gpu < gpus && gpu < 8; ++gpu) {
    cudaSetDevice(gpu);
    cudaMalloc(&tiles[gpu], 4096);
  }
#else
  cudaMalloc(&tiles[0], 4096);
  cudaSetDevice(1);
  cudaMalloc(&tiles[1], 4096);
#endif
  return 0;
}
