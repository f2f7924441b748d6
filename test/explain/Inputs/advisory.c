#include <cuda.h>
#include <cuda_runtime_api.h>

int main(void) {
  CUcontext context;
  void *memory;
  cuInit(0);
  cuCtxCreate(&context, 0, 0, 0);
  cudaMalloc(&memory, 64);
  cudaFree(memory);
  cuCtxDestroy(context);
}
