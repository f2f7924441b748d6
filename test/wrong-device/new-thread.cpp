// A new thread does not inherit the device of the thread that starts it.
//
// RUN: %check_cudactx %s

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <thread>

static const float gain = 2;

void forgets(float *samples, int count) {
  cublasHandle_t blas;
  cudaSetDevice(1);
  cublasCreate(&blas);
  std::thread worker([=] {
    cublasSscal(blas, count, &gain, samples, 1);
    // CHECK: :[[@LINE-1]]:5: warning: 'cublasSscal' uses handle 'blas' on another device than it was made on, which can fail [cudactx-wrong-device]
    // CHECK-NEXT: :[[@LINE-4]]:3: note: it is made here
    // CHECK-NEXT: :[[@LINE-4]]:15: note: a new thread starts on device 0
    // CHECK-NEXT: :[[@LINE-5]]:15: note: through this call to the lambda
  });
  worker.join();
  cublasDestroy(blas);
}

void selects(float *samples, int count) {
  cublasHandle_t blas;
  cudaSetDevice(1);
  cublasCreate(&blas);
  std::thread worker([=] {
    cudaSetDevice(1);
    cublasSscal(blas, count, &gain, samples, 1);
  });
  worker.join();
  cublasDestroy(blas);
}

void made_on_device_zero(float *samples, int count) {
  cublasHandle_t blas;
  cudaSetDevice(0);
  cublasCreate(&blas);
  std::thread worker([=] { cublasSscal(blas, count, &gain, samples, 1); });
  worker.join();
  cublasDestroy(blas);
}
