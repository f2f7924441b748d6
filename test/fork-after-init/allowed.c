// An exec, a fork before the initialisation, and the parent.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

void compress(const char *path) {
  cudaDeviceSynchronize();
  if (fork() == 0) {
    execlp("gzip", "gzip", path, (char *)NULL);
    _exit(127);
  }
  wait(NULL);
  cudaDeviceSynchronize();
}

void workers_first(int workers) {
  for (int worker = 0; worker < workers; ++worker)
    if (fork() == 0) {
      cudaSetDevice(worker);
      _exit(cudaDeviceSynchronize());
    }
  cudaDeviceSynchronize();
}

void only_the_parent(void) {
  cudaError_t error = cudaDeviceSynchronize();
  if (fork() > 0) {
    cudaDeviceSynchronize();
    return;
  }
  puts(cudaGetErrorString(error));
  _exit(0);
}

void counts_in_a_child(void) {
  int gpus = 0, status;
  if (fork() == 0) {
    cudaGetDeviceCount(&gpus);
    _exit(gpus);
  }
  wait(&status);
  if (fork() == 0)
    _exit(cudaDeviceSynchronize());
}
