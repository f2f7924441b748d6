// REQUIRES: cuda-language
// RUN: cudactx-ir --everything %s -- %cu_flags | FileCheck %s --implicit-check-not=on_device

__device__ int on_device() { return 1; }
__global__ void kernel(float *data, int count) { data[count] = on_device(); }

// CHECK:      function run(
// CHECK-NOT:  call
// CHECK:      call kernel(value *%1 'stream', value *%0 'data') api=launch ; [[@LINE+3]]:3
// CHECK-NEXT: return
void run(float *data, cudaStream_t stream) {
  kernel<<<1, 32, 0, stream>>>(data, 4);
}
