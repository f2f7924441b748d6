// A guarded destroy is quiet, unless nothing ever creates.
//
// RUN: %check_cudactx %s

#include <cuda.h>

class Either {
public:
  explicit Either(bool share) : owns(!share) {
    if (share) {
      cuDevicePrimaryCtxRetain(&ctx, 0);
    } else {
      cuCtxCreate(&ctx, nullptr, 0, 0);
      cuCtxPopCurrent(nullptr);
    }
  }
  Either(const Either &) = delete;
  ~Either() {
    if (owns)
      cuCtxDestroy(ctx);
    else
      cuDevicePrimaryCtxRelease(0);
  }

private:
  CUcontext ctx;
  bool owns;
};

class NeverCreates {
public:
  explicit NeverCreates(CUcontext given) : ctx(given), owns(!given) {
    if (owns)
      cuDevicePrimaryCtxRetain(&ctx, 0);
  }
  NeverCreates(const NeverCreates &) = delete;
  ~NeverCreates() {
    if (owns)
      cuCtxDestroy(ctx);
      // CHECK: :[[@LINE-1]]:7: warning: context 'ctx' is a primary context; destroying it fails and releases nothing [cudactx-destroy-unowned]
      // CHECK-NEXT: :[[@LINE-7]]:7: note: it comes from 'cuDevicePrimaryCtxRetain' here
  }

private:
  CUcontext ctx;
  bool owns;
};
