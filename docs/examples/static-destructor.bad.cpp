// The driver has shut down when `gpu` is destroyed, and the program aborts.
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

struct Gpu {
  void open() { CHECK(cuDevicePrimaryCtxRetain(&context, 0)); }
  ~Gpu() {
    if (context && cuDevicePrimaryCtxRelease(0) != CUDA_SUCCESS)
      std::abort();
  }
  CUcontext context = nullptr;
};

static Gpu gpu;

int main() {
  CHECK(cuInit(0));
  gpu.open();
  std::puts("done");
}
