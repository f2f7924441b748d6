// One context in main ends with the process.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int main(int argc, char **argv) {
  CUcontext ctx;
  cuInit(0);
  cuCtxCreate(&ctx, NULL, 0, 0);
  if (argc < 2)
    return 1;
  return cuCtxSynchronize();
}
