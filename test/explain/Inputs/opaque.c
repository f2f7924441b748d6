#include <cuda.h>

void prepare(void);

int main(void) {
  CUdeviceptr buffer;
  cuInit(0);
#ifndef BARE
  prepare();
#endif
  return cuMemAlloc(&buffer, 64);
}
