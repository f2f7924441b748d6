// cudaSetDevice selects the context that is already current.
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
  CHECK(cuDevicePrimaryCtxRetain(&context, 0));
  CHECK(cuCtxPushCurrent(context));
  CHECK(cuEventCreate(&done, CU_EVENT_DEFAULT));
  CHECK(cudaSetDevice(0));
  CHECK(cuEventRecord(done, nullptr));
  CHECK(cuEventDestroy(done));
  CHECK(cuCtxPopCurrent(nullptr));
  CHECK(cuDevicePrimaryCtxRelease(0));
  std::puts("done");
}
