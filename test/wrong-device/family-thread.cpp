// An entry selects its device, but launches on a new thread.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda_runtime_api.h>
#include <thread>

extern const char kernel[];

struct Queue {
  int gpu;
  cudaStream_t stream;
  void run(), rerun(), run_aside();
};

void Queue::run() {
  cudaSetDevice(gpu);
  cudaLaunchKernel(kernel, 1, 1, nullptr, 0, stream);
}

void Queue::rerun() {
  cudaSetDevice(gpu);
  cudaLaunchKernel(kernel, 2, 1, nullptr, 0, stream);
}

void Queue::run_aside() {
  std::thread([this] {
#ifdef CORRECT
    cudaSetDevice(gpu);
#endif
    cudaLaunchKernel(kernel, 1, 1, nullptr, 0, stream);
    // CHECK: :[[@LINE-1]]:5: warning: 'cudaLaunchKernel' runs on device 0 on a new thread, as 'Queue::run_aside' does not select 'Queue::gpu' [cudactx-wrong-device]
    // CHECK-NEXT: :[[@LINE-6]]:3: note: through this call to the lambda
    // CHECK-NEXT: :[[@LINE-17]]:3: note: 'Queue::run' selects it here
  }).join();
}
