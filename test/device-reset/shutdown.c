// A function that only resets leaves the decision to its caller.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>

int gpu_shutdown(void) { return cudaDeviceReset() == cudaSuccess; }
