// Only the child returns from daemon.
//
// RUN: %check_cudactx %s

#define _DEFAULT_SOURCE
#include <cuda_runtime_api.h>
#include <unistd.h>

int main(void) {
  int gpus;
  void *model;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess || daemon(0, 0) != 0)
    return 1;
  return cudaMalloc(&model, 4096);
  // CHECK: :[[@LINE-1]]:10: warning: 'cudaMalloc' fails here, as the process was forked after CUDA was initialised [cudactx-fork-after-init]
  // CHECK-NEXT: :[[@LINE-4]]:7: note: 'cudaGetDeviceCount' initialises CUDA here
  // CHECK-NEXT: :[[@LINE-5]]:51: note: the process forks here
}
