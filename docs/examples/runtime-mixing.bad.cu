// The new context has its own copy of `threshold`, which reads as 0.
#include <cstdio>
#include <cstdlib>
#include <cuda.h>

#define CHECK(call)                                                            \
  do {                                                                         \
    if (int error = (call)) {                                                  \
      std::printf("%s: error %d\n", #call, error);                             \
      std::exit(1);                                                            \
    }                                                                          \
  } while (0)

__device__ int threshold;

int main() {
  int value = 42;
  CHECK(cudaMemcpyToSymbol(threshold, &value, sizeof value));

  CUdevice device;
  CUcontext context;
  CHECK(cuDeviceGet(&device, 0));
  CHECK(cuCtxCreate(&context, nullptr, 0, device));
  CHECK(cudaMemcpyFromSymbol(&value, threshold, sizeof value));
  CHECK(cuCtxDestroy(context));

  std::printf("threshold is %d\n", value);
  return value == 42 ? 0 : 1;
}
