// The initialisation, the fork and the child's work are in three functions.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>
#include <sys/wait.h>
#include <unistd.h>

static int count_gpus() {
  int gpus = 0;
  cudaGetDeviceCount(&gpus);
  return gpus;
}

static int serve(int gpu) {
  cudaSetDevice(gpu);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaSetDevice' fails here, as the process was forked after CUDA was initialised [cudactx-fork-after-init]
  // CHECK-NEXT: :[[@LINE+15]]:28: note: through this call to 'count_gpus'
  // CHECK-NEXT: :[[@LINE-8]]:3: note: 'cudaGetDeviceCount' initialises CUDA here
  // CHECK-NEXT: :[[@LINE+14]]:5: note: through this call to 'spawn'
  // CHECK-NEXT: :[[@LINE+7]]:7: note: the process forks here
  // CHECK-NEXT: :[[@LINE+12]]:5: note: through this call to 'spawn'
  // CHECK-NEXT: :[[@LINE+6]]:11: note: through this call to 'serve'
  return cudaDeviceSynchronize();
}

static void spawn(int gpu) {
  if (fork() == 0)
    _exit(serve(gpu));
}

int main() {
  for (int gpu = 0, gpus = count_gpus(); gpu < gpus; ++gpu)
    spawn(gpu);
  while (wait(nullptr) > 0) {
  }
}
