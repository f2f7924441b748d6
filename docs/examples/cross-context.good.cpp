// The event is made in the stream's context.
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
  CUcontext producer, consumer;
  CUevent ready;
  CUstream stream;
  CHECK(cuInit(0));
  CHECK(cuCtxCreate(&consumer, nullptr, 0, 0));
  CHECK(cuCtxCreate(&producer, nullptr, 0, 0));
  CHECK(cuEventCreate(&ready, CU_EVENT_DEFAULT));
  CHECK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  CHECK(cuEventRecord(ready, stream));
  CHECK(cuCtxDestroy(producer));
  CHECK(cuCtxDestroy(consumer));
  std::puts("done");
}
