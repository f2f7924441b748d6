// The context is pushed before it is used.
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

int main() {
  CUcontext context;
  CUdeviceptr buffer;
  CHECK(cuInit(0));
  CHECK(cuDevicePrimaryCtxRetain(&context, 0));
  CHECK(cuCtxPushCurrent(context));
  CHECK(cuMemAlloc(&buffer, 1024));
  CHECK(cuMemFree(buffer));
  CHECK(cuCtxPopCurrent(nullptr));
  CHECK(cuDevicePrimaryCtxRelease(0));
  std::puts("done");
}
