// Each launch comes after a selection of its stream's device.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define CHECK(call)                                                            \
  do {                                                                         \
    if (int error = (call)) {                                                  \
      std::printf("%s: error %d\n", #call, error);                             \
      std::exit(1);                                                            \
    }                                                                          \
  } while (0)

__global__ void step() {}

int main() {
  cudaStream_t left, right;
  CHECK(cudaSetDevice(0));
  CHECK(cudaStreamCreate(&left));
  CHECK(cudaSetDevice(1));
  CHECK(cudaStreamCreate(&right));

  step<<<1, 1, 0, right>>>();
  CHECK(cudaSetDevice(0));
  step<<<1, 1, 0, left>>>();
  CHECK(cudaGetLastError());
  CHECK(cudaStreamSynchronize(left));
  CHECK(cudaStreamSynchronize(right));
  std::puts("done");
}
