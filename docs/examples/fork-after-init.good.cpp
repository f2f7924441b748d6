// The parent makes no CUDA call before the fork.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime_api.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(call)                                                            \
  do {                                                                         \
    if (int error = (call)) {                                                  \
      std::printf("%s: error %d\n", #call, error);                             \
      std::exit(1);                                                            \
    }                                                                          \
  } while (0)

int main() {
  int devices, status;
  pid_t child = fork();
  if (child == 0) {
    void *buffer;
    CHECK(cudaGetDeviceCount(&devices));
    CHECK(cudaSetDevice(devices - 1));
    CHECK(cudaMalloc(&buffer, 64));
    CHECK(cudaFree(buffer));
    return 0;
  }
  if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
    return 1;
  std::puts("done");
}
