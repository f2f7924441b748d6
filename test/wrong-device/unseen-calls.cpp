// Which functions with no body may have selected a device.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>

extern const char kernel[];
void print_progress(int), select_gpu(int), go_back(int), tick();

static cudaStream_t stream_of_device_1() {
  cudaStream_t stream;
  cudaSetDevice(1);
  cudaStreamCreate(&stream);
  return stream;
}

void unrelated() {
  cudaStream_t stream = stream_of_device_1();
  cudaSetDevice(0);
  print_progress(50);
  cudaLaunchKernel(kernel, 1, 1, nullptr, 0, stream);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaLaunchKernel' uses stream 'stream' on another device than it was made on, which can fail [cudactx-wrong-device]
  // CHECK-NEXT: :[[@LINE-5]]:25: note: through this call to 'stream_of_device_1'
  // CHECK-NEXT: :[[@LINE-11]]:3: note: it is made here
  // CHECK-NEXT: :[[@LINE-6]]:3: note: a device is last selected here
}

void named_like_a_selection() {
  cudaStream_t stream = stream_of_device_1();
  cudaSetDevice(0);
  select_gpu(1);
  cudaLaunchKernel(kernel, 1, 1, nullptr, 0, stream);
}

void given_the_saved_device() {
  int saved;
  cudaGetDevice(&saved);
  cudaStream_t stream = stream_of_device_1();
  cudaSetDevice(0);
  go_back(saved);
  cudaLaunchKernel(kernel, 1, 1, nullptr, 0, stream);
}

// With no arguments, it works on globals.
void given_nothing() {
  cudaStream_t stream = stream_of_device_1();
  cudaSetDevice(0);
  tick();
  cudaLaunchKernel(kernel, 1, 1, nullptr, 0, stream);
}
