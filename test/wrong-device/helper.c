// The launch is in a helper, and only one of its callers has the wrong device.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>
#include <stdio.h>

static void enqueue(const void *kernel, cudaStream_t queue) {
  dim3 one = {1, 1, 1};
  cudaLaunchKernel(kernel, one, one, NULL, 0, queue);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaLaunchKernel' uses stream 'queue' on another device than it was made on, which can fail [cudactx-wrong-device]
  // CHECK-NEXT: :[[@LINE+8]]:3: note: it is made here
  // CHECK-NEXT: :[[@LINE+8]]:3: note: a device is last selected here
  // CHECK-NEXT: :[[@LINE+8]]:3: note: through this call to 'enqueue'
}

void stale(const void *kernel) {
  cudaStream_t queue;
  cudaSetDevice(0);
  cudaStreamCreate(&queue);
  cudaSetDevice(1);
  enqueue(kernel, queue);
}

// A selection that may fail is no fault.
void only_logs(const void *kernel) {
  cudaStream_t queue;
  cudaSetDevice(0);
  cudaStreamCreate(&queue);
  cudaSetDevice(1);
  cudaDeviceSynchronize();
  if (cudaSetDevice(0) != cudaSuccess)
    puts("cannot go back to device 0");
  enqueue(kernel, queue);
}
