// The device of main, or of a thread entry, ends with the thread.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --config="{CheckOptions: {cudactx.RequireRestore: true}}"

#include <cuda_runtime_api.h>
#include <thread>

bool cancelled();

static void serve(int gpu) {
  int home;
  cudaGetDevice(&home);
  cudaSetDevice(gpu);
  cudaDeviceSynchronize();
  if (cancelled())
    return;
  cudaSetDevice(home);
}

int main() {
  int home;
  void *table;
  cudaGetDevice(&home);
  cudaMalloc(&table, 256);
  std::thread(serve, 1).join();
  cudaSetDevice(1);
  if (cudaDeviceSynchronize() != cudaSuccess)
    return 1;
  cudaSetDevice(home);
  cudaFree(table);
}
