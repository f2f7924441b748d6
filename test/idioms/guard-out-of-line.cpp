// A guard's constructor and destructor are judged as a pair.
//
// RUN: %check_cudactx %s

#include <cuda.h>

struct Scope {
  explicit Scope(CUcontext ctx);
  Scope(const Scope &) = delete;
  ~Scope();
  bool pushed;
};

Scope::Scope(CUcontext ctx) {
  CUcontext current = nullptr;
  cuCtxGetCurrent(&current);
  pushed = current != ctx && cuCtxPushCurrent(ctx) == CUDA_SUCCESS;
}

Scope::~Scope() {
  if (pushed)
    cuCtxPopCurrent(nullptr);
}

struct Lopsided {
  explicit Lopsided(CUcontext ctx);
  Lopsided(const Lopsided &) = delete;
  ~Lopsided();
};

Lopsided::Lopsided(CUcontext ctx) {
  if (ctx)
    cuCtxPushCurrent(ctx);
}

Lopsided::~Lopsided() { cuCtxPopCurrent(nullptr); }
// CHECK: :[[@LINE-1]]:25: warning: this pop is reached without its push, so it removes the caller's context [cudactx-push-pop]
// CHECK-NEXT: :[[@LINE-5]]:5: note: on other paths the push is here

// Only one half of this one is in sight.
struct Half {
  explicit Half(CUcontext ctx) { cuCtxPushCurrent(ctx); }
  ~Half();
};

void use(CUcontext ctx) {
  Half half(ctx);
  cuCtxSynchronize();
}
