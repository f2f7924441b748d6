// A callee launches under the test under which its caller selects.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>

extern const char kernel[];

static void step(int mode, cudaStream_t stream) {
  if (mode == 2)
    cudaLaunchKernel(kernel, 1, 1, nullptr, 0, stream);
}

void selects(int mode) {
  cudaStream_t stream;
  cudaSetDevice(1);
  cudaStreamCreate(&stream);
  cudaSetDevice(0);
  if (mode == 2)
    cudaSetDevice(1);
  step(mode, stream);
}

static void other_step(int mode, cudaStream_t stream) {
  if (mode == 2)
    cudaLaunchKernel(kernel, 1, 1, nullptr, 0, stream);
    // CHECK: :[[@LINE-1]]:5: warning: 'cudaLaunchKernel' uses stream 'stream' on another device than it was made on, which can fail [cudactx-wrong-device]
    // CHECK-NEXT: :[[@LINE+8]]:3: note: it is made here
    // CHECK-NEXT: :[[@LINE+8]]:3: note: a device is last selected here
    // CHECK-NEXT: :[[@LINE+8]]:3: note: through this call to 'other_step'
}

void skips(int mode) {
  cudaStream_t stream;
  cudaSetDevice(1);
  cudaStreamCreate(&stream);
  cudaSetDevice(0);
  other_step(mode, stream);
}
