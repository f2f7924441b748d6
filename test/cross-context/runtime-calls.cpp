// Runtime events and reductions are bound to their context; streams are not.
//
// RUN: %check_cudactx %s --checks=-cudactx-runtime-mixing

#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime_api.h>

struct Sandbox {
  Sandbox() { cuCtxCreate(&context, nullptr, 0, 0); }
  ~Sandbox() { cuCtxDestroy(context); }
  CUcontext context;
};

void streamAndWait(void *data) {
  cudaStream_t stream;
  cudaEvent_t ready;
  cudaSetDevice(0);
  cudaStreamCreate(&stream);
  cudaEventCreate(&ready);
  Sandbox sandbox;
  cudaMemsetAsync(data, 0, 64, stream);
  cudaStreamWaitEvent(nullptr, ready, 0);
}

void record() {
  cudaEvent_t ready;
  cudaSetDevice(0);
  cudaEventCreateWithFlags(&ready, cudaEventDisableTiming);
  Sandbox sandbox;
  cudaEventRecord(ready);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaEventRecord' fails here, as event 'ready' belongs to another context [cudactx-cross-context]
  // CHECK-NEXT: :[[@LINE-4]]:3: note: it is made here
  // CHECK-NEXT: :[[@LINE-4]]:11: note: the context of the call comes from here
}

void norm(const double *x, double *result) {
  cublasHandle_t blas;
  cudaSetDevice(0);
  cublasCreate(&blas);
  Sandbox sandbox;
  cublasDnrm2(blas, 16, x, 1, result);
  // CHECK: :[[@LINE-1]]:3: warning: 'cublasDnrm2' fails here, as handle 'blas' belongs to another context [cudactx-cross-context]
  // CHECK-NEXT: :[[@LINE-4]]:3: note: it is made here
  // CHECK-NEXT: :[[@LINE-4]]:11: note: the context of the call comes from here
}
