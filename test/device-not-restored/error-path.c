// An error macro returns before the restore.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT --config="{CheckOptions: {cudactx.IgnoreErrorPaths: true}}"

#include <cuda_runtime_api.h>

#define TRY(call)                                                              \
  do {                                                                         \
    cudaError_t error = (call);                                                \
    if (error != cudaSuccess)                                                  \
      return error;                                                            \
  } while (0)

cudaError_t reserve(int gpu, void **buffer, size_t size) {
  int home;
  TRY(cudaGetDevice(&home));
  TRY(cudaSetDevice(gpu));
  // CHECK: :[[@LINE-1]]:7: warning: device 'gpu' selected here is still current when 'reserve' returns, if 'cudaMalloc' fails [cudactx-device-not-restored]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: assuming 'cudaMalloc' fails
  // CHECK-NEXT: :[[@LINE+2]]:3: note: returning here without restoring the caller's
  // CHECK-NEXT: :[[@LINE+2]]:10: note: on other paths it is restored here
  TRY(cudaMalloc(buffer, size));
  return cudaSetDevice(home);
}
