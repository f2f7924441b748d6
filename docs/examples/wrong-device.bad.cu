// The stream belongs to device 0, but device 1 is current at the launch.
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
  step<<<1, 1, 0, left>>>();
  CHECK(cudaGetLastError());
  CHECK(cudaStreamSynchronize(left));
  CHECK(cudaStreamSynchronize(right));
  std::puts("done");
}
