// Where no entry restores, it takes two that select for each that does not. The
// destructor is not one of them.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda_runtime_api.h>

extern const char kernel[];

struct Queue {
  int gpu;
  cudaStream_t stream;
  ~Queue();
  void first(), second(), third();
};

Queue::~Queue() {
  cudaSetDevice(gpu);
  cudaLaunchKernel(kernel, 1, 1, nullptr, 0, stream);
}

void Queue::first() {
  cudaSetDevice(gpu);
  cudaLaunchKernel(kernel, 1, 1, nullptr, 0, stream);
}

#ifndef CORRECT
void Queue::second() {
  cudaSetDevice(gpu);
  cudaLaunchKernel(kernel, 2, 1, nullptr, 0, stream);
}
#endif

void Queue::third() {
  cudaLaunchKernel(kernel, 3, 1, nullptr, 0, stream);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaLaunchKernel' runs on the caller's device, as 'Queue::third' does not select 'Queue::gpu' [cudactx-wrong-device]
  // CHECK-NEXT: :[[@LINE-19]]:3: note: 'Queue::~Queue' selects it here
}
