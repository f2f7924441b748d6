// The child's first call is reported, whichever API the parent started.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <sys/types.h>
#include <unistd.h>

void after_a_query(void) {
  int gpus;
  void *buffer;
  cudaGetDeviceCount(&gpus);
  if (fork() == 0) {
    cudaMalloc(&buffer, 64);
    // CHECK: :[[@LINE-1]]:5: warning: 'cudaMalloc' fails here, as the process was forked after CUDA was initialised [cudactx-fork-after-init]
    // CHECK-NEXT: :[[@LINE-4]]:3: note: 'cudaGetDeviceCount' initialises CUDA here
    // CHECK-NEXT: :[[@LINE-4]]:7: note: the process forks here
    cudaFree(buffer);
    _exit(0);
  }
}

void initialises_again(void) {
  cuInit(0);
  pid_t child = fork();
  if (child != 0)
    return;
  cuInit(0);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuInit' fails here, as the process was forked after CUDA was initialised [cudactx-fork-after-init]
  // CHECK-NEXT: :[[@LINE-6]]:3: note: 'cuInit' initialises CUDA here
  // CHECK-NEXT: :[[@LINE-6]]:17: note: the process forks here
  _exit(0);
}

void in_a_switch(void) {
  cudaFree(NULL);
  switch (fork()) {
  case -1:
    _exit(1);
  case 0:
    cudaDeviceSynchronize();
    // CHECK: :[[@LINE-1]]:5: warning: 'cudaDeviceSynchronize' fails here, as the process was forked after CUDA was initialised [cudactx-fork-after-init]
    // CHECK-NEXT: :[[@LINE-7]]:3: note: 'cudaFree' initialises CUDA here
    // CHECK-NEXT: :[[@LINE-7]]:11: note: the process forks here
    _exit(0);
  default:
    cudaDeviceSynchronize();
  }
}
