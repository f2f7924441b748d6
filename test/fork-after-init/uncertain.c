// Children that may get away with it.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <unistd.h>

void queries(int *count) {
  cudaFree(0);
  if (fork() == 0) {
    cudaGetDeviceCount(count);
    // CHECK: :[[@LINE-1]]:5: warning: 'cudaGetDeviceCount' can fail here, as the process was forked after CUDA was initialised [cudactx-fork-after-init]
    // CHECK-NEXT: :[[@LINE-4]]:3: note: 'cudaFree' initialises CUDA here
    // CHECK-NEXT: :[[@LINE-4]]:7: note: the process forks here
    _exit(0);
  }
}

void exec_fails(char **words) {
  cudaFree(0);
  if (fork() == 0)
    execv(words[0], words);
  cudaDeviceSynchronize();
}

int is_launcher(void);

static void start_if_worker(void) {
  if (is_launcher())
    return;
  cuInit(0);
}

void may_have_started(void) {
  start_if_worker();
  if (fork() == 0) {
    cudaFree(0);
    _exit(0);
  }
}

static void start(void) { cuInit(0); }

void has_started(void) {
  start();
  if (fork() == 0) {
    cudaFree(0);
    // CHECK: :[[@LINE-1]]:5: warning: 'cudaFree' fails here, as the process was forked after CUDA was initialised [cudactx-fork-after-init]
    // CHECK-NEXT: :[[@LINE-4]]:3: note: through this call to 'start'
    // CHECK-NEXT: :[[@LINE-8]]:27: note: 'cuInit' initialises CUDA here
    // CHECK-NEXT: :[[@LINE-5]]:7: note: the process forks here
    _exit(0);
  }
}
