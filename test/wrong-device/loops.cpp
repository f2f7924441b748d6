// A loop that varies the handle or the device, but not both.
//
// RUN: %check_cudactx %s

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <vector>

static const float rate = 0.9f;

void one_handle(float **shards, int gpus, int size) {
  cublasHandle_t blas;
  cudaSetDevice(0);
  cublasCreate(&blas);
  for (int gpu = 0; gpu < gpus; ++gpu) {
    cudaSetDevice(gpu);
    cublasSscal(blas, size, &rate, shards[gpu], 1);
    // CHECK: :[[@LINE-1]]:5: warning: 'cublasSscal' uses handle 'blas' on another device than it was made on in at least one round of the loop, which can fail [cudactx-wrong-device]
    // CHECK-NEXT: :[[@LINE-5]]:3: note: it is made here
    // CHECK-NEXT: :[[@LINE-4]]:5: note: a device is last selected here
  }
  cublasDestroy(blas);
}

void one_device(float **shards, int gpus, int size) {
  std::vector<cublasHandle_t> handles(gpus);
  for (int gpu = 0; gpu < gpus; ++gpu) {
    cudaSetDevice(gpu);
    cublasCreate(&handles[gpu]);
  }
  for (int gpu = 0; gpu < gpus; ++gpu)
    cublasSscal(handles[gpu], size, &rate, shards[gpu], 1);
    // CHECK: :[[@LINE-1]]:5: warning: 'cublasSscal' uses handle 'handles[gpu]' on another device than it was made on in at least one round of the loop, which can fail [cudactx-wrong-device]
    // CHECK-NEXT: :[[@LINE-5]]:5: note: it is made here
    // CHECK-NEXT: :[[@LINE-7]]:5: note: a device is last selected here
}

void both_vary(float **shards, int gpus, int size) {
  std::vector<cublasHandle_t> handles(gpus);
  for (int gpu = 0; gpu < gpus; ++gpu) {
    cudaSetDevice(gpu);
    cublasCreate(&handles[gpu]);
  }
  for (int gpu = 0; gpu < gpus; ++gpu) {
    cudaSetDevice(gpu);
    cublasSscal(handles[gpu], size, &rate, shards[gpu], 1);
  }
}

void counts_down(float **shards, int gpus, int size) {
  std::vector<cublasHandle_t> handles(gpus);
  for (int gpu = 0; gpu < gpus; ++gpu) {
    cudaSetDevice(gpu);
    cublasCreate(&handles[gpu]);
  }
  for (int gpu = gpus - 1; gpu >= 0; --gpu) {
    cudaSetDevice(gpu);
    cublasSscal(handles[gpu], size, &rate, shards[gpu], 1);
  }
}

void neither_varies(float **batches, int count, int gpu, int size) {
  cublasHandle_t blas;
  cudaSetDevice(gpu);
  cublasCreate(&blas);
  for (int batch = 0; batch < count; ++batch) {
    cudaSetDevice(gpu);
    cublasSscal(blas, size, &rate, batches[batch], 1);
  }
  cublasDestroy(blas);
}
