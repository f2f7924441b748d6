// The only exit comes after the restore.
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

void warmUp(int device, size_t size) {
  int home;
  CHECK(cudaGetDevice(&home));
  CHECK(cudaSetDevice(device));
  if (size != 0) {
    void *scratch;
    CHECK(cudaMalloc(&scratch, size));
    CHECK(cudaFree(scratch));
  }
  CHECK(cudaSetDevice(home));
}

int main() {
  int current;
  CHECK(cudaSetDevice(0));
  CHECK(cudaDeviceSynchronize());
  warmUp(1, 0);

  CHECK(cudaGetDevice(&current));
  std::printf("device %d is current\n", current);
  return current == 0 ? 0 : 1;
}
