// A move that leaves its source armed releases twice.
//
// RUN: %check_cudactx %s

#include <cuda.h>

class Primary {
public:
  Primary() { cuDevicePrimaryCtxRetain(&ctx, 0); }
  Primary(Primary &&other) : ctx(other.ctx) {}
  ~Primary() {
    if (ctx)
      cuDevicePrimaryCtxRelease(0);
      // CHECK: :[[@LINE-1]]:7: warning: the primary context of device '0' is released here more often than it is retained; that fails, or takes another holder's reference [cudactx-retain-release]
      // CHECK-NEXT: :[[@LINE-5]]:3: note: 'Primary::Primary' leaves the object with no reference of its own
  }

private:
  CUcontext ctx = nullptr;
};
