// The host function only sets a flag, and the main thread frees the buffer.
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

struct Upload {
  void *buffer = nullptr;
  bool finished = false;
};

void CUDART_CB finish(void *data) {
  auto *upload = static_cast<Upload *>(data);
  upload->finished = true;
}

int main() {
  Upload upload;
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaMalloc(&upload.buffer, 64));
  CHECK(cudaMemsetAsync(upload.buffer, 0, 64, stream));
  CHECK(cudaLaunchHostFunc(stream, finish, &upload));
  CHECK(cudaStreamSynchronize(stream));
  if (!upload.finished)
    return 1;
  CHECK(cudaFree(upload.buffer));
  std::puts("done");
}
