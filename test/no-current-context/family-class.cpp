// A public method skips the guard that the others have.
//
// RUN: %check_cudactx %s

#include <cuda.h>

class Current {
public:
  explicit Current(CUcontext ctx) { cuCtxPushCurrent(ctx); }
  Current(const Current &) = delete;
  ~Current() { cuCtxPopCurrent(nullptr); }
};

class Histogram {
public:
  void load(const unsigned *counts);
  void store(unsigned *counts);
  void grow(size_t wanted);
  bool isIdle();
  bool callerHasContext();

private:
  void zero() { cuMemsetD32(bins, 0, size); }
  void allocate() {
    cuMemAlloc(&bins, 4 * size);
    // CHECK: :[[@LINE-1]]:5: warning: 'cuMemAlloc' fails unless the caller has a context current, as 'Histogram::grow' does not make 'Histogram::ctx' current for it [cudactx-no-current-context]
    // CHECK-NEXT: :[[@LINE+24]]:3: note: through this call to 'Histogram::allocate'
    // CHECK-NEXT: :[[@LINE+11]]:11: note: 'Histogram::load' makes it current here
  }

  CUcontext ctx;
  CUstream stream;
  CUdeviceptr bins;
  size_t size;
};

// 'zero' only runs under the guard.
void Histogram::load(const unsigned *counts) {
  Current current(ctx);
  zero();
  cuMemcpyHtoD(bins, counts, 4 * size);
}

void Histogram::store(unsigned *counts) {
  Current current(ctx);
  cuMemcpyDtoH(counts, bins, 4 * size);
}

void Histogram::grow(size_t wanted) {
  size = wanted;
  allocate();
}

bool Histogram::isIdle() { return cuStreamQuery(stream) == CUDA_SUCCESS; }

bool Histogram::callerHasContext() {
  CUdevice device;
  return cuCtxGetDevice(&device) == CUDA_SUCCESS;
}
