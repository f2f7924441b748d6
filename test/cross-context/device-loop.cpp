// Two loops over the devices may well leave the same one current.
//
// RUN: %check_cudactx %s

#include <cuda_runtime_api.h>

int count();

static void visit() {
  for (int device = 0; device < count(); ++device)
    cudaSetDevice(device);
}

void after_loops() {
  cudaEvent_t event;
  cudaSetDevice(0);
  for (int device = 0, end = count(); device <= end; ++device)
    cudaSetDevice(device);
  // CHECK: :[[@LINE-1]]:5: warning: {{.*}} [cudactx-stray-context]
  cudaEventCreate(&event);
  visit();
  cudaEventRecord(event, 0);
}

void after_constants() {
  cudaEvent_t event;
  cudaSetDevice(0);
  cudaEventCreate(&event);
  cudaSetDevice(1);
  cudaEventRecord(event, 0);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaEventRecord' fails here, as event 'event' belongs to another context [cudactx-cross-context]
}
