// Each call destroys its context.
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

size_t free_mib(CUdevice device) {
  CUcontext context;
  size_t available, total;
  CHECK(cuCtxCreate(&context, nullptr, 0, device));
  CHECK(cuMemGetInfo(&available, &total));
  CHECK(cuCtxDestroy(context));
  return available >> 20;
}

int main() {
  CHECK(cuInit(0));
  size_t first = free_mib(0);
  size_t second = free_mib(0);
  bool lost = first > second + 32;
  std::printf("%zu MiB, then %zu MiB: %s\n", first, second,
              lost ? "memory was lost" : "nothing was lost");
  return lost;
}
