// Threads that have a context, or need none.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <thread>

void sets_it(CUcontext ctx) {
  std::thread([ctx] {
    cuCtxSetCurrent(ctx);
    cuCtxSynchronize();
  }).join();
}

void runtime_binds_it() {
  std::thread([] {
    cudaFree(nullptr);
    cuCtxSynchronize();
  }).join();
}

void takes_a_stream(CUstream stream, CUevent event, CUdeviceptr block) {
  std::thread([=] {
    cuMemsetD8Async(block, 0, 64, stream);
    cuEventRecord(event, stream);
    cuStreamSynchronize(stream);
    cuMemFree(block);
    cuEventDestroy(event);
    cuStreamDestroy(stream);
  }).join();
}

void asks_first() {
  std::thread([] {
    CUcontext current;
    cuCtxGetCurrent(&current);
    if (current)
      cuCtxSynchronize();
  }).join();
}
