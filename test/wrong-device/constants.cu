// A launch on a stream of another device, where both ordinals are constants.
//
// RUN: %check_cudactx %s

#include <cuda_runtime.h>

__global__ void blur(float *pixels);

void both_halves(float *top, float *bottom) {
  cudaStream_t upper, lower;
  cudaSetDevice(0);
  cudaStreamCreate(&upper);
  cudaSetDevice(1);
  cudaStreamCreate(&lower);
  blur<<<8, 64, 0, upper>>>(top);
  // CHECK: :[[@LINE-1]]:3: warning: 'blur' uses stream 'upper' on another device than it was made on, which can fail [cudactx-wrong-device]
  // CHECK-NEXT: :[[@LINE-5]]:3: note: it is made here
  // CHECK-NEXT: :[[@LINE-5]]:3: note: a device is last selected here
  blur<<<8, 64, 0, lower>>>(bottom);
}

void selects_again(float *top, float *bottom) {
  cudaStream_t upper, lower;
  cudaSetDevice(0);
  cudaStreamCreate(&upper);
  cudaSetDevice(1);
  cudaStreamCreate(&lower);
  blur<<<8, 64, 0, lower>>>(bottom);
  cudaSetDevice(0);
  blur<<<8, 64, 0, upper>>>(top);
}

void default_stream(float *top, float *bottom) {
  cudaSetDevice(0);
  blur<<<8, 64>>>(top);
  cudaSetDevice(1);
  blur<<<8, 64>>>(bottom);
}
