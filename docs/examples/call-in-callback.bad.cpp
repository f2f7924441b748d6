// The host function frees the buffer, which CUDA does not permit there.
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
  cudaError_t freed = cudaSuccess;
};

void CUDART_CB finish(void *data) {
  auto *upload = static_cast<Upload *>(data);
  upload->freed = cudaFree(upload->buffer);
}

int main() {
  Upload upload;
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaMalloc(&upload.buffer, 64));
  CHECK(cudaMemsetAsync(upload.buffer, 0, 64, stream));
  CHECK(cudaLaunchHostFunc(stream, finish, &upload));
  CHECK(cudaStreamSynchronize(stream));
  CHECK(upload.freed);
  std::puts("done");
}
