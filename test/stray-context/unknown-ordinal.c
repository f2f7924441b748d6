// The device comes from the command line, so it may be device 0.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  void *frame, *copy;
  if (argc != 2)
    return 2;
  cudaHostAlloc(&frame, 4096, cudaHostAllocDefault);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaHostAlloc' starts a context on device 0, which gets no work unless it is the one selected [cudactx-stray-context]
  // CHECK-NEXT: :[[@LINE+1]]:3: note: the device for the work is selected here
  cudaSetDevice(atoi(argv[1]));
  cudaMalloc(&copy, 4096);
  cudaMemcpy(copy, frame, 4096, cudaMemcpyHostToDevice);
  return 0;
}
