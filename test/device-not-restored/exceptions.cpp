// A throw is an exit, which a guard covers.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>
#include <stdexcept>

void by_hand(int gpu, void *buffer, size_t size) {
  int home;
  cudaGetDevice(&home);
  cudaSetDevice(gpu);
  // CHECK: :[[@LINE-1]]:3: warning: device 'gpu' selected here is still current when 'by_hand' throws [cudactx-device-not-restored]
  // CHECK-NEXT: :[[@LINE+3]]:5: note: an exception leaves here without restoring the caller's
  // CHECK-NEXT: :[[@LINE+4]]:3: note: on other paths it is restored here
  if (size % 4 != 0)
    throw std::invalid_argument("size");
  cudaMemset(buffer, 0, size);
  cudaSetDevice(home);
}

class OnDevice {
public:
  explicit OnDevice(int gpu) {
    cudaGetDevice(&home);
    cudaSetDevice(gpu);
  }
  OnDevice(const OnDevice &) = delete;
  ~OnDevice() { cudaSetDevice(home); }

private:
  int home = 0;
};

void guarded(int gpu, void *buffer, size_t size) {
  OnDevice guard(gpu);
  if (size % 4 != 0)
    throw std::invalid_argument("size");
  cudaMemset(buffer, 0, size);
}
