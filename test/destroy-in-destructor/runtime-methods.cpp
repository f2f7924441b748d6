// The type holds no plan, but its methods do runtime work in the context.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>

class Filter {
public:
  Filter() { cuCtxCreate(&ctx, nullptr, 0, 0); }
  // CHECK: :[[@LINE-1]]:14: warning: context 'ctx' created here is used by the CUDA runtime and dies with an object, taking along whatever else the runtime has allocated in it [cudactx-runtime-mixing]
  // CHECK-NEXT: :[[@LINE+7]]:29: note: 'cudaMemset' runs in the created context
  // CHECK-NEXT: :[[@LINE+2]]:15: note: it is destroyed here
  Filter(const Filter &) = delete;
  ~Filter() { cuCtxDestroy(ctx); }
  // CHECK: :[[@LINE-1]]:15: warning: 'Filter::~Filter' destroys context 'ctx', and with it everything that other code has allocated there [cudactx-destroy-in-destructor]
  // CHECK-NEXT: :[[@LINE-7]]:14: note: the context is created here
  // CHECK-NEXT: :[[@LINE+1]]:29: note: the type's own call to 'cudaMemset' runs in that context
  void clear(void *image) { cudaMemset(image, 0, 64); }

private:
  CUcontext ctx;
};
