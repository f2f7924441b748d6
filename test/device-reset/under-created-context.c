// cudaDeviceReset spares the primary only while a created context is current.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>
#include <cuda_runtime_api.h>

static void self_test(void) {
  CUcontext scratch;
  cuCtxCreate(&scratch, NULL, 0, 0);
  cuCtxSynchronize();
#ifdef CORRECT
  cudaDeviceReset();
  cuCtxDestroy(scratch);
#else
  cuCtxDestroy(scratch);
  cudaDeviceReset();
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaDeviceReset' frees stream 'stream' while it is in use [cudactx-device-reset]
  // CHECK-NEXT: :[[@LINE+8]]:3: note: through this call to 'self_test'
  // CHECK-NEXT: :[[@LINE+8]]:3: note: it is used here afterwards
#endif
}

int main(void) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  self_test();
  cudaStreamSynchronize(stream);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaStreamSynchronize' uses stream 'stream' after the device was reset, which fails and may crash [cudactx-use-after-destroy]
  // CHECK-NEXT: :[[@LINE-4]]:3: note: it is made here
  // CHECK-NEXT: :[[@LINE-4]]:3: note: through this call to 'self_test'
  // CHECK-NEXT: :[[@LINE-15]]:3: note: the device is reset here
  cudaStreamDestroy(stream);
}
