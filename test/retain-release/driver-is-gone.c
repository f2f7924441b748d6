// Giving up once the driver has shut down leaks nothing; another error does.
//
// RUN: %check_cudactx %s

#include <cuda.h>

void flush_at_exit(CUdevice device, CUstream stream) {
  CUcontext primary;
  if (cuDevicePrimaryCtxRetain(&primary, device))
    return;
  CUresult result = cuStreamSynchronize(stream);
  if (result == CUDA_ERROR_DEINITIALIZED)
    return;
  cuDevicePrimaryCtxRelease(device);
}

void flush(CUdevice device, CUstream stream) {
  CUcontext primary;
  if (cuDevicePrimaryCtxRetain(&primary, device))
  // CHECK: :[[@LINE-1]]:7: warning: primary context 'primary' retained here is not released when 'flush' returns, if 'cuStreamSynchronize' fails [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE+5]]:21: note: assuming 'cuStreamSynchronize' fails
  // CHECK-NEXT: :[[@LINE+5]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+5]]:5: note: returning here without the release
  // CHECK-NEXT: :[[@LINE+5]]:3: note: on other paths it is released here
    return;
  CUresult result = cuStreamSynchronize(stream);
  if (result == CUDA_ERROR_LAUNCH_FAILED)
    return;
  cuDevicePrimaryCtxRelease(device);
}
