// Clang recovers from each of these errors with an AST that looks whole, but is
// not what was meant.

// RUN: not %tidy %s -- %cuda_flags -DCASE=1 | FileCheck %s --implicit-check-not=[cudactx
// RUN: not %tidy %s -- %cuda_flags -DCASE=2 | FileCheck %s --implicit-check-not=[cudactx
// RUN: not %tidy %s -- %cuda_flags -DCASE=3 | FileCheck %s --implicit-check-not=[cudactx
// RUN: not %tidy %s -- %cuda_flags -DCASE=4 | FileCheck %s --implicit-check-not=[cudactx

#include <cuda.h>

struct Sound {
  void clear(int size) {
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} [cudactx-push-pop]
    cuCtxPushCurrent(context);
    if (size == 0)
      return;
    cuCtxPopCurrent(nullptr);
  }
  void broken() { context = ; }
  CUcontext context;
};

#if CASE == 1
#define LOG(call) do { if (call) failures++; } while (0)
int failures;

void initializerSwallowsThePush(CUcontext context) {
  CUcontext current;
  cuCtxGetCurrent(&current);
  const bool switched =
  if (switched) LOG(cuCtxPushCurrent(context));
  cuCtxSynchronize();
  if (switched) LOG(cuCtxPopCurrent(nullptr));
}

int main() {
  cuInit(0);
  initializerSwallowsThePush(nullptr);
}
#elif CASE == 2
static bool conditionLacksItsEnd(CUresult status) {
  if (status != CUDA_SUCCESS
  return status == CUDA_SUCCESS;
}

void work(CUcontext context) {
  if (!conditionLacksItsEnd(cuCtxPushCurrent(context)))
    return;
  cuCtxPopCurrent(nullptr);
}
#elif CASE == 3
struct LosesItsConstructor {
  LosesIts
    cuCtxPushCurrent(context);
  CUcontext context;
};

int main() {
  cuInit(0);
  LosesItsConstructor session;
  return cuCtxSynchronize();
}
#elif CASE == 4
struct Delegates {
  explicit Delegates(CUdevice d) : device(d) { cuDevicePrimaryCtxRetain(&context, d); }
  Delegates(const Delegates &other) : Delegates(other.dev) {}
  ~Delegates() { cuDevicePrimaryCtxRelease(device); }
  CUdevice device;
  CUcontext context;
};
#endif
