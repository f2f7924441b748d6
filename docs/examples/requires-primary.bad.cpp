// cudaSetDevice replaces the context that the event was made in.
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
  CUcontext context;
  CUevent done;
  CHECK(cuInit(0));
  CHECK(cuCtxCreate(&context, nullptr, 0, 0));
  CHECK(cuEventCreate(&done, CU_EVENT_DEFAULT));
  CHECK(cudaSetDevice(0));
  CHECK(cuEventRecord(done, nullptr));
  CHECK(cuEventDestroy(done));
  CHECK(cuCtxDestroy(context));
  std::puts("done");
}
