// Code that is out of sight may be what makes a context current.
//
// RUN: %check_cudactx %s

#include <cuda.h>

void start_gpu(void);

int main(void) {
  CUdeviceptr block;
  start_gpu();
  return cuMemAlloc(&block, 64);
}
