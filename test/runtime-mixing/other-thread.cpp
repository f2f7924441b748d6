// A new thread binds the primary, whatever is current where it was started.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <thread>

int main() {
  CUcontext ctx;
  cuInit(0);
  cuCtxCreate(&ctx, nullptr, 0, 0);
  std::thread([] { cudaDeviceSynchronize(); }).join();
  cuCtxDestroy(ctx);
}
