// The early return leaves the context on the caller's stack.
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

bool clear(CUcontext context, CUdeviceptr buffer, size_t size) {
  CHECK(cuCtxPushCurrent(context));
  if (cuMemsetD8(buffer, 0, size) != CUDA_SUCCESS)
    return false;
  CHECK(cuCtxPopCurrent(nullptr));
  return true;
}

int main() {
  CUcontext context, current;
  CHECK(cuInit(0));
  CHECK(cuDevicePrimaryCtxRetain(&context, 0));
  clear(context, 0, 64); // Fails: there is no buffer.

  CHECK(cuCtxGetCurrent(&current));
  std::printf("the stack is %s\n", current ? "not empty" : "empty");
  CHECK(cuDevicePrimaryCtxRelease(0));
  return current ? 1 : 0;
}
