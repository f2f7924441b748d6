// The type holds a module in a context that it was only given.
//
// RUN: %check_cudactx %s

#include <cuda.h>

class Kernels {
public:
  Kernels(CUcontext given, const void *image) : ctx(given) {
    cuCtxPushCurrent(ctx);
    cuModuleLoadData(&module, image);
    cuCtxPopCurrent(nullptr);
  }
  Kernels(const Kernels &) = delete;
  ~Kernels() {
    cuModuleUnload(module);
    cuCtxDestroy(ctx);
    // CHECK: :[[@LINE-1]]:5: warning: 'Kernels::~Kernels' destroys context 'ctx', and with it everything that other code has allocated there [cudactx-destroy-in-destructor]
    // CHECK-NEXT: :[[@LINE-12]]:7: note: 'Kernels' holds 'module', so it is a user of the context and not its owner
  }

private:
  CUcontext ctx;
  CUmodule module;
};
