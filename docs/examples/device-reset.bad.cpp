// The routine's reset also frees its caller's buffer.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime_api.h>

#define CHECK(call)                                                            \
  do {                                                                         \
    if (int error = (call)) {                                                  \
      std::printf("%s: error %d\n", #call, error);                             \
      std::exit(1);                                                            \
    }                                                                          \
  } while (0)

void warm_up() {
  void *scratch = nullptr;
  CHECK(cudaMalloc(&scratch, 1024));
  CHECK(cudaMemset(scratch, 0, 1024));
  CHECK(cudaFree(scratch));
  CHECK(cudaDeviceReset());
}

int main() {
  void *weights = nullptr;
  CHECK(cudaMalloc(&weights, 1024));
  warm_up();
  CHECK(cudaMemset(weights, 0, 1024));
  CHECK(cudaFree(weights));
  std::puts("done");
}
