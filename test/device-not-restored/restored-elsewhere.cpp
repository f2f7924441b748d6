// Restores that are no sign that the function means to restore.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>

static void wait_for(int gpu) {
  int saved;
  cudaGetDevice(&saved);
  cudaSetDevice(gpu);
  cudaDeviceSynchronize();
  cudaSetDevice(saved);
}

int callee_restores(int gpu, void **row) {
  cudaSetDevice(gpu);
  if (cudaMalloc(row, 64))
    return -1;
  wait_for(gpu);
  return 0;
}

struct Saved {
  Saved() { cudaGetDevice(&gpu); }
  ~Saved() { cudaSetDevice(gpu); }
  int gpu;
};

int destructor_restores(int gpu, void **row) {
  Saved saved;
  cudaSetDevice(gpu);
  if (cudaMalloc(row, 64))
    return -1;
  return 0;
}

int under_own_push(CUcontext ctx, int gpu, void **row) {
  int saved;
  cudaGetDevice(&saved);
  cuCtxPushCurrent(ctx);
  cudaSetDevice(gpu);
  if (cudaMalloc(row, 64)) {
    cuCtxPopCurrent(nullptr);
    return -1;
  }
  cudaSetDevice(saved);
  cuCtxPopCurrent(nullptr);
  return 0;
}

int skips_restore(int gpu, void **row) {
  int saved;
  cudaGetDevice(&saved);
  cudaSetDevice(gpu);
  // CHECK: :[[@LINE-1]]:3: warning: device 'gpu' selected here is still current when 'skips_restore' returns, if 'cudaMalloc' fails [cudactx-device-not-restored]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: assuming 'cudaMalloc' fails
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here without restoring the caller's
  // CHECK-NEXT: :[[@LINE+3]]:3: note: on other paths it is restored here
  if (cudaMalloc(row, 64))
    return -1;
  cudaSetDevice(saved);
  return 0;
}
