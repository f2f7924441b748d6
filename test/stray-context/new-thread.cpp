// A thread that selects no device makes its calls on device 0.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DSELECT

#include <cuda_runtime_api.h>
#include <thread>

static void checkpoint(const void *state, char *host) {
#ifdef SELECT
  cudaSetDevice(1);
#endif
  cudaMemcpy(host, state, 256, cudaMemcpyDeviceToHost);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaMemcpy' starts a context on device 0, which gets no work [cudactx-stray-context]
  // CHECK-NEXT: :[[@LINE+9]]:15: note: through this call to 'checkpoint'
  // CHECK-NEXT: :[[@LINE+6]]:3: note: the device for the work is selected here
}

int main() {
  char host[256];
  void *state;
  cudaSetDevice(1);
  cudaMalloc(&state, sizeof host);
  std::thread writer(checkpoint, state, host);
  writer.join();
  cudaFree(state);
}
