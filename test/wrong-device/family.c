// One entry of a library skips the selection that the others make.
//
// RUN: %check_cudactx %s

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

struct solver {
  int gpu, size;
  cublasHandle_t blas;
  float *residual;
};

void solver_open(struct solver *s, int gpu, int size) {
  s->gpu = gpu;
  s->size = size;
  cudaSetDevice(s->gpu);
  cublasCreate(&s->blas);
  cudaMalloc((void **)&s->residual, size * sizeof(float));
}

void solver_add(struct solver *s, float weight, const float *step) {
  cudaSetDevice(s->gpu);
  cublasSaxpy(s->blas, s->size, &weight, step, 1, s->residual, 1);
}

void solver_assign(struct solver *s, const float *values) {
  cudaSetDevice(s->gpu);
  cublasScopy(s->blas, s->size, values, 1, s->residual, 1);
}

void solver_damp(struct solver *s, float factor) {
  cublasSscal(s->blas, s->size, &factor, s->residual, 1);
  // CHECK: :[[@LINE-1]]:3: warning: 'cublasSscal' runs on the caller's device, as 'solver_damp' does not select 'solver::gpu' [cudactx-wrong-device]
  // CHECK-NEXT: :[[@LINE-18]]:3: note: 'solver_open' selects it here
}

// A copy works from any device.
void solver_read(struct solver *s, float *host) {
  cudaMemcpy(host, s->residual, s->size * sizeof(float), cudaMemcpyDefault);
}

void solver_close(struct solver *s) {
  cudaSetDevice(s->gpu);
  cublasDestroy(s->blas);
  cudaFree(s->residual);
}
