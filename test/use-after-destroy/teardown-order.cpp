// Teardown that ends the context first, in a class and in a pair of functions.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"
#include <vector>

class Pool {
public:
  Pool() {
    CUstream stream;
    MUST(cuCtxCreate(&ctx, nullptr, 0, 0));
    MUST(cuStreamCreate(&stream, 0));
    streams.push_back(stream);
    MUST(cuCtxPopCurrent(nullptr));
  }
  ~Pool() {
    cuCtxDestroy(ctx);
    for (CUstream stream : streams)
      cuStreamDestroy(stream);
      // CHECK: :[[@LINE-1]]:7: warning: 'cuStreamDestroy' uses stream 'stream' after its context was destroyed, which fails and may crash [cudactx-use-after-destroy]
      // CHECK-NEXT: :[[@LINE-9]]:10: note: it is made here
      // CHECK-NEXT: :[[@LINE-5]]:5: note: the context is destroyed here
  }

private:
  CUcontext ctx;
  std::vector<CUstream> streams;
};

struct State {
  CUcontext ctx;
  CUmodule module;
};

void start(State *s) {
  MUST(cuCtxCreate(&s->ctx, nullptr, 0, 0));
  MUST(cuModuleLoad(&s->module, "kernels.ptx"));
  MUST(cuCtxPopCurrent(nullptr));
}

void stop(State *s) {
  cuCtxDestroy(s->ctx);
  cuModuleUnload(s->module);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuModuleUnload' uses module 's->module' after its context was destroyed, which fails and may crash [cudactx-use-after-destroy]
  // CHECK-NEXT: :[[@LINE-8]]:8: note: it is made here
  // CHECK-NEXT: :[[@LINE-4]]:3: note: the context is destroyed here
}
