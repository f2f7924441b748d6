// A reset in a destructor ends everyone's work on the device.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <cufft.h>

struct Plan {
  ~Plan() {
    cufftDestroy(plan);
    cudaDeviceReset();
    // CHECK: :[[@LINE-1]]:5: warning: 'Plan::~Plan' resets the device, which frees the memory and plans of every other user of the primary context [cudactx-destroy-in-destructor]
    // CHECK-NEXT: :[[@LINE-5]]:8: note: 'Plan' holds 'plan', so it is a user of the context and not its owner
  }
  cufftHandle plan;
};

class Image {
public:
  Image() { cudaMalloc(&pixels, 64); }
  Image(const Image &) = delete;
  ~Image() {
    cudaFree(pixels);
    cuDevicePrimaryCtxReset(0);
    // CHECK: :[[@LINE-1]]:5: warning: 'Image::~Image' resets the device, which frees the memory and plans of every other user of the primary context [cudactx-destroy-in-destructor]
    // CHECK-NEXT: :[[@LINE-6]]:13: note: the type's own call to 'cudaMalloc' runs in that context
  }

private:
  void *pixels;
};
