// Main constructs a local static before any CUDA call. Its destructor aborts
// through a log object.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>
#include <stdlib.h>

struct FatalLog {
  ~FatalLog() { abort(); }
  FatalLog &operator<<(const char *) { return *this; }
};

struct Registry {
  ~Registry() {
    if (cuCtxDestroy(ctx))
    // CHECK: :[[@LINE-1]]:9: warning: 'cuCtxDestroy' can run after the driver has shut down, and its failure then ends the process [cudactx-static-destructor]
    // CHECK-NEXT: :[[@LINE+9]]:19: note: 'only' is constructed before the driver starts, so it is destroyed after the driver's shutdown
    // CHECK-NEXT: :[[@LINE+8]]:19: note: 'Registry::~Registry' runs here
    // CHECK-NEXT: :[[@LINE+1]]:18: note: the process is ended here
      FatalLog() << "cannot destroy";
  }
  CUcontext ctx = nullptr;
};

static Registry &registry() {
  static Registry only;
  return only;
}

int main() {
#ifdef CORRECT
  cuInit(0);
#endif
  Registry &r = registry();
  cuInit(0);
  cuCtxCreate(&r.ctx, nullptr, 0, 0);
}
