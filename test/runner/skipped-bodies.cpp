// The runner passes over library code, but must not lose a function of the
// user's that Clang only writes because library code uses it.
// RUN: %check_cudactx %s -- -isystem %S/Inputs/system

#include <algorithm>
#include <cuda.h>
#include <memory>
#include <scoped.h>
#include <vector>

void throughAnAlgorithm(const std::vector<CUcontext> &Contexts, bool Early) {
  std::for_each(Contexts.begin(), Contexts.end(), [=](auto Context) {
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} [cudactx-push-pop]
    cuCtxPushCurrent(Context);
    if (Early)
      return;
    cuCtxPopCurrent(nullptr);
  });
}

template <int Tag> struct Upload {
  Upload(CUcontext Context, bool Early) {
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} [cudactx-push-pop]
    cuCtxPushCurrent(Context);
    if (Early)
      return;
    cuCtxPopCurrent(nullptr);
  }
};

void throughMakeShared(CUcontext Context, bool Early) {
  std::make_shared<Upload<1>>(Context, Early);
}

// The wrapper's own header has no CUDA name; the one that it includes has.
void throughSystemHeaders(CUcontext Context, bool Early) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  vendor::begin(Context);
  if (Early)
    return;
  cuCtxPopCurrent(nullptr);
}
