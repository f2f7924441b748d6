// Two ordinals differ only where the code has tested that they do.
//
// RUN: %check_cudactx %s

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

static const float half = 0.5f;

void tested(int source, int target, float *values, int count) {
  cublasHandle_t blas;
  cudaSetDevice(source);
  cublasCreate(&blas);
  if (target != source) {
    cudaSetDevice(target);
    cublasSscal(blas, count, &half, values, 1);
    // CHECK: :[[@LINE-1]]:5: warning: 'cublasSscal' uses handle 'blas' on another device than it was made on, which can fail [cudactx-wrong-device]
    // CHECK-NEXT: :[[@LINE-5]]:3: note: it is made here
    // CHECK-NEXT: :[[@LINE-4]]:5: note: a device is last selected here
  }
  cublasDestroy(blas);
}

void may_be_equal(int source, int target, float *values, int count) {
  cublasHandle_t blas;
  cudaSetDevice(source);
  cublasCreate(&blas);
  cudaSetDevice(target);
  cublasSscal(blas, count, &half, values, 1);
  cublasDestroy(blas);
}

void same_expression(int rank, int gpus, float *values, int count) {
  cublasHandle_t blas;
  cudaSetDevice(rank % gpus);
  cublasCreate(&blas);
  cudaSetDevice(0);
  cudaDeviceSynchronize();
  cudaSetDevice(rank % gpus);
  cublasSscal(blas, count, &half, values, 1);
  cublasDestroy(blas);
}

void handle_from_caller(cublasHandle_t blas, float *values, int count) {
  cudaSetDevice(1);
  cublasSscal(blas, count, &half, values, 1);
}
