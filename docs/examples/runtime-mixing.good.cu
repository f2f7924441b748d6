// The driver and the runtime share the primary context, and so `threshold`.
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
  CHECK(cuDevicePrimaryCtxRetain(&context, device));
  CHECK(cuCtxPushCurrent(context));
  CHECK(cudaMemcpyFromSymbol(&value, threshold, sizeof value));
  CHECK(cuCtxPopCurrent(nullptr));
  CHECK(cuDevicePrimaryCtxRelease(device));

  std::printf("threshold is %d\n", value);
  return value == 42 ? 0 : 1;
}
