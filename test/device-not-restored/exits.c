// One exit restores the caller's device, and another does not.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>
#include <stdlib.h>

void early_return(int gpu, void *buffer, size_t size) {
  int home;
  cudaGetDevice(&home);
  cudaSetDevice(gpu);
  // CHECK: :[[@LINE-1]]:3: warning: device 'gpu' selected here is still current when 'early_return' returns [cudactx-device-not-restored]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here without restoring the caller's
  // CHECK-NEXT: :[[@LINE+4]]:3: note: on other paths it is restored here
  if (size == 0)
    return;
  cudaMemset(buffer, 0, size);
  cudaSetDevice(home);
}

int clean_up_label(int gpu, void **buffer, size_t size) {
  int home, status = -1;
  cudaGetDevice(&home);
  if (cudaSetDevice(gpu) != cudaSuccess)
    return -1;
  if (cudaMalloc(buffer, size) != cudaSuccess)
    goto out;
  status = cudaMemset(*buffer, 0, size);
out:
  cudaSetDevice(home);
  return status;
}

void only_if_different(int gpu) {
  int home;
  cudaGetDevice(&home);
  if (home != gpu)
    cudaSetDevice(gpu);
  cudaDeviceSynchronize();
  if (home != gpu)
    cudaSetDevice(home);
}

void ends_the_process(int gpu, void **buffer, size_t size) {
  int home;
  cudaGetDevice(&home);
  cudaSetDevice(gpu);
  if (cudaMalloc(buffer, size) != cudaSuccess)
    abort();
  cudaSetDevice(home);
}
