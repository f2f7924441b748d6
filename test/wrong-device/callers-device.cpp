// A class that leaves the choice of device to its caller.
//
// RUN: %check_cudactx %s

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

class Accumulator {
public:
  Accumulator(float *sums, int size) : sums(sums), size(size) {
    cudaGetDevice(&gpu);
    cublasCreate(&blas);
  }
  Accumulator(const Accumulator &) = delete;
  ~Accumulator() { cublasDestroy(blas); }

  void activate() const { cudaSetDevice(gpu); }
  void add(float weight, const float *terms) {
    cublasSaxpy(blas, size, &weight, terms, 1, sums, 1);
  }
  void scale(float factor) { cublasSscal(blas, size, &factor, sums, 1); }

private:
  float *sums;
  int size, gpu = 0;
  cublasHandle_t blas = nullptr;
};
