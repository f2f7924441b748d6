// A guard's constructor throws after it has selected, so no destructor runs.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda_runtime_api.h>

struct OnDevice {
  OnDevice(int gpu);
  ~OnDevice() { cudaSetDevice(saved); }
  int saved;
  void *scratch;
};

OnDevice::OnDevice(int gpu) {
  cudaGetDevice(&saved);
  cudaSetDevice(gpu);
  // CHECK: :[[@LINE-1]]:3: warning: device 'gpu' selected here is still current when 'OnDevice::OnDevice' throws, if 'cudaMalloc' fails [cudactx-device-not-restored]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: assuming 'cudaMalloc' fails
  // CHECK-NEXT: :[[@LINE+6]]:5: note: an exception leaves here before the object is complete, so no destructor runs
  // CHECK-NEXT: :[[@LINE-11]]:3: note: 'OnDevice::~OnDevice' would have restored the caller's
  if (cudaMalloc(&scratch, 64)) {
#ifdef CORRECT
    cudaSetDevice(saved);
#endif
    throw 1;
  }
}
