// A destructor must restore the device if the rest of its class does.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>

class Image {
public:
  Image(int gpu, size_t size) : gpu(gpu) {
    int home;
    cudaGetDevice(&home);
    cudaSetDevice(gpu);
    cudaMalloc(&pixels, size);
    cudaSetDevice(home);
  }
  Image(const Image &) = delete;
  ~Image() {
    cudaSetDevice(gpu);
    // CHECK: :[[@LINE-1]]:5: warning: device 'gpu' selected here is still current when 'Image::~Image' returns [cudactx-device-not-restored]
    // CHECK-NEXT: :[[@LINE-6]]:5: note: 'Image::Image' restores its caller's here
    cudaFree(pixels);
  }

private:
  int gpu;
  void *pixels = nullptr;
};

// Nothing in this class restores, so its callers expect the switch.
class Shard {
public:
  Shard(int gpu, size_t size) : gpu(gpu) {
    cudaSetDevice(gpu);
    cudaMalloc(&rows, size);
  }
  Shard(const Shard &) = delete;
  ~Shard() {
    cudaSetDevice(gpu);
    cudaFree(rows);
  }

private:
  int gpu;
  void *rows = nullptr;
};
