// Counting the multiprocessors starts a context on every device.
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <cuda_runtime_api.h>

#define CHECK(call)                                                            \
  do {                                                                         \
    if (int error = (call)) {                                                  \
      std::printf("%s: error %d\n", #call, error);                             \
      std::exit(1);                                                            \
    }                                                                          \
  } while (0)

int main() {
  int devices, total = 0;
  CHECK(cudaGetDeviceCount(&devices));
  for (int device = 0; device < devices; ++device) {
    int units;
    CHECK(cudaSetDevice(device));
    CHECK(
        cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, device));
    total += units;
  }
  std::printf("%d multiprocessors\n", total);

  unsigned flags;
  int active;
  CHECK(cuDevicePrimaryCtxGetState(0, &flags, &active));
  std::printf("device 0 has %s context\n", active ? "a" : "no");
  return active;
}
