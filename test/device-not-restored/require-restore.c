// With RequireRestore, an entry that works on a device must undo its selection.
//
// RUN: %check_cudactx %s --config="{CheckOptions: {cudactx-device-not-restored.RequireRestore: true}}"
// RUN: %check_cudactx %s --config="{CheckOptions: {cudactx.RequireRestore: true}}"
// RUN: %check_cudactx %s --check-prefix=SILENT --config="{CheckOptions: {cudactx-push-pop.RequireRestore: true}}"
// RUN: %check_cudactx %s --check-prefix=SILENT

#include <cuda_runtime_api.h>

void drain(int gpu) {
  cudaSetDevice(gpu);
  // CHECK: :[[@LINE-1]]:3: warning: device 'gpu' selected here is still current when 'drain' returns [cudactx-device-not-restored]
  cudaDeviceSynchronize();
}

void drain_and_restore(int gpu) {
  int home;
  cudaGetDevice(&home);
  cudaSetDevice(gpu);
  cudaDeviceSynchronize();
  cudaSetDevice(home);
}

void use_gpu(int gpu) { cudaSetDevice(gpu); }

int switch_gpu(int gpu) {
  int before;
  cudaGetDevice(&before);
  cudaSetDevice(gpu);
  cudaFree(NULL);
  return before;
}
