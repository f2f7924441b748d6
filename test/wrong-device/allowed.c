// Copies, waits, queries, synchronisation and frees work from any device.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>

void gather(void *host, size_t size) {
  void *partial, *total;
  cudaStream_t remote, local;
  cudaEvent_t arrived;
  cudaSetDevice(1);
  cudaMalloc(&partial, size);
  cudaStreamCreate(&remote);
  cudaEventCreate(&arrived);

  cudaSetDevice(0);
  cudaMalloc(&total, size);
  cudaStreamCreate(&local);
  cudaMemcpyAsync(total, partial, size, cudaMemcpyDefault, remote);
  cudaEventRecord(arrived, remote);
  cudaStreamWaitEvent(local, arrived, 0);
  cudaMemcpyAsync(host, total, size, cudaMemcpyDefault, local);
  if (cudaStreamQuery(remote) == cudaErrorNotReady)
    cudaStreamSynchronize(remote);
  cudaStreamSynchronize(local);

  cudaEventDestroy(arrived);
  cudaStreamDestroy(remote);
  cudaStreamDestroy(local);
  cudaFree(partial);
  cudaFree(total);
}
