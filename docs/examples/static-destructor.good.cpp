// The destructor accepts that the driver may have shut down.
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
    if (!context)
      return;
    CUresult result = cuDevicePrimaryCtxRelease(0);
    if (result != CUDA_SUCCESS && result != CUDA_ERROR_DEINITIALIZED)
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
