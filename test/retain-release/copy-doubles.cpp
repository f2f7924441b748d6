// An implicit copy shares one reference, and both objects release it.
//
// RUN: %check_cudactx %s

#include <cuda.h>

struct Primary {
  Primary() { cuDevicePrimaryCtxRetain(&ctx, 0); }
  ~Primary() { cuDevicePrimaryCtxRelease(0); }
  // CHECK: :[[@LINE-1]]:16: warning: the primary context of device '0' is released here more often than it is retained; that fails, or takes another holder's reference [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE+7]]:1: note: 'Primary::~Primary' runs here
  CUcontext ctx;
};

void copy() {
  Primary original;
  Primary duplicate = original;
}
