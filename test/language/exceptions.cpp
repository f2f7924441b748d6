// RUN: %check_cudactx %s
#include "Inputs/guard.h"
#include <stdexcept>
#include <string>

int step();

static void check(int status) {
  if (status != 0)
    throw std::runtime_error("failed: " + std::to_string(status));
}

void guarded(CUcontext ctx) {
  Guard guard(ctx);
  check(step());
}

void unguarded(CUcontext ctx) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  cuCtxPushCurrent(ctx);
  check(step());
  cuCtxPopCurrent(nullptr);
}

void caught_by_base(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  try {
    check(step());
  } catch (const std::exception &) {
    cuCtxPopCurrent(nullptr);
    throw;
  }
  cuCtxPopCurrent(nullptr);
}

void wrong_handler(CUcontext ctx) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  cuCtxPushCurrent(ctx);
  try {
    check(step());
  } catch (const std::logic_error &) {
  }
  cuCtxPopCurrent(nullptr);
}

bool whole_function(CUcontext ctx) try {
  Guard guard(ctx);
  check(step());
  return true;
} catch (...) {
  return false;
}

class Reference {
  CUcontext ctx;

public:
  Reference() { cuDevicePrimaryCtxRetain(&ctx, 0); }
  Reference(const Reference &) = delete;
  ~Reference() { cuDevicePrimaryCtxRelease(0); }
};

struct MemberIsUnwound {
  Reference reference;
  MemberIsUnwound() { check(step()); }
};

struct DestructorIsSkipped {
  CUcontext ctx;
  DestructorIsSkipped() {
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-retain-release]
    cuDevicePrimaryCtxRetain(&ctx, 0);
    check(step());
  }
  ~DestructorIsSkipped() { cuDevicePrimaryCtxRelease(0); }
};
