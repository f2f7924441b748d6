// Error strings, and work that is handed to another thread.
//
// RUN: %check_cudactx %s

#include <cstdio>
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <mutex>
#include <thread>
#include <vector>

static void CUDART_CB report(cudaStream_t, cudaError_t status, void *) {
  std::printf("%s: %s\n", cudaGetErrorName(status), cudaGetErrorString(status));
}

static void CUDA_CB report_driver(CUstream, CUresult status, void *) {
  const char *text;
  if (cuGetErrorString(status, &text) == CUDA_SUCCESS)
    std::puts(text);
}

static std::mutex lock;
static std::vector<void *> finished;

static void CUDART_CB defer(void *buffer) {
  std::lock_guard<std::mutex> held(lock);
  finished.push_back(buffer);
}

void collect() {
  std::lock_guard<std::mutex> held(lock);
  for (void *buffer : finished)
    cudaFree(buffer);
  finished.clear();
}

static void CUDART_CB free_elsewhere(void *buffer) {
  std::thread([buffer] { cudaFree(buffer); }).detach();
}

void out_of_sight(void *);

void submit(cudaStream_t stream, void *input, void *output) {
  cudaStreamAddCallback(stream, report, nullptr, 0);
  cuStreamAddCallback(stream, report_driver, nullptr, 0);
  cudaLaunchHostFunc(stream, defer, input);
  cudaLaunchHostFunc(stream, free_elsewhere, output);
  cudaLaunchHostFunc(stream, out_of_sight, nullptr);
}
