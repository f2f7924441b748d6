// The factory restores the device, but the deleter that it hands out does not.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>
#include <memory>

std::shared_ptr<CUstream_st> open_queue(int gpu) {
  int home;
  cudaStream_t queue;
  cudaGetDevice(&home);
  cudaSetDevice(gpu);
  cudaStreamCreate(&queue);
  cudaSetDevice(home);
  return std::shared_ptr<CUstream_st>(queue, [gpu](cudaStream_t ended) {
    cudaSetDevice(gpu);
    // CHECK: :[[@LINE-1]]:5: warning: device 'gpu' selected here is still current when the lambda returns [cudactx-device-not-restored]
    // CHECK-NEXT: :[[@LINE-4]]:3: note: 'open_queue' restores its caller's here
    cudaStreamDestroy(ended);
  });
}
