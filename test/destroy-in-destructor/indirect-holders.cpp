// The plan may be in a base, a container or a template.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cufft.h>
#include <vector>

struct PlanBase {
  cufftHandle plan;
};

struct Derived : PlanBase {
  ~Derived() { cuCtxDestroy(ctx); }
  // CHECK: :[[@LINE-1]]:16: warning: 'Derived::~Derived' destroys context 'ctx', and with it everything that other code has allocated there [cudactx-destroy-in-destructor]
  // CHECK-NEXT: :[[@LINE-3]]:8: note: 'Derived' holds 'plan', so it is a user of the context and not its owner
  CUcontext ctx;
};

struct Cache {
  ~Cache() {
    for (cufftHandle plan : plans)
      cufftDestroy(plan);
    cuCtxDestroy(ctx);
    // CHECK: :[[@LINE-1]]:5: warning: 'Cache::~Cache' destroys context 'ctx', and with it everything that other code has allocated there [cudactx-destroy-in-destructor]
    // CHECK-NEXT: :[[@LINE-6]]:8: note: 'Cache' holds 'plans', so it is a user of the context and not its owner
  }
  std::vector<cufftHandle> plans;
  CUcontext ctx;
};

template <typename T> struct Transform {
  ~Transform() {
    cufftDestroy(plan);
    cuCtxDestroy(ctx);
    // CHECK: :[[@LINE-1]]:5: warning: 'Transform::~Transform' destroys context 'ctx', and with it everything that other code has allocated there [cudactx-destroy-in-destructor]
    // CHECK-NEXT: :[[@LINE+6]]:17: note: 'Transform' holds 'plan', so it is a user of the context and not its owner
  }
  cufftHandle plan;
  CUcontext ctx;
};

template struct Transform<float>;
template struct Transform<double>;
