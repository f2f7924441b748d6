// Teardown that ignores the error, logs it or expects it.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

struct Ignores {
  ~Ignores() { cuCtxDestroy(ctx); }
  CUcontext ctx;
} ignores;

struct Logs {
  ~Logs() {
    if (cuCtxDestroy(ctx) != CUDA_SUCCESS)
      puts("could not destroy the context");
  }
  CUcontext ctx;
} logs;

struct Accepts {
  ~Accepts() {
    switch (cuCtxDestroy(ctx)) {
    case CUDA_SUCCESS:
    case CUDA_ERROR_DEINITIALIZED:
      break;
    default:
      abort();
    }
  }
  CUcontext ctx;
} accepts;

struct AcceptsTheRuntimes {
  ~AcceptsTheRuntimes() {
    cudaError_t status = cudaFree(block);
    if (status != cudaSuccess && status != cudaErrorCudartUnloading)
      abort();
  }
  void *block;
} accepts_the_runtimes;

struct Catches {
  ~Catches() {
    try {
      if (cuCtxDestroy(ctx) != CUDA_SUCCESS)
        throw 1;
    } catch (...) {
    }
  }
  CUcontext ctx;
} catches;
