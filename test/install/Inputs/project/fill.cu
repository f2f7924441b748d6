#include <cuda.h>

__global__ void setOnes(int *data) { data[threadIdx.x] = 1; }

void fill(CUcontext context, int *data) {
  cuCtxPushCurrent(context);
  if (!data)
    return;
  setOnes<<<1, 32>>>(data);
  cuCtxPopCurrent(nullptr);
}
