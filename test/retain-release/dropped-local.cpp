// A reference in a local is lost unless it is released or handed on.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <vector>

CUcontext handedOn(CUdevice device) {
  CUcontext primary{};
  cuDevicePrimaryCtxRetain(&primary, device);
  return primary;
}

bool isPrimary(CUcontext context, CUdevice device) {
  CUcontext primary{};
  if (cuDevicePrimaryCtxRetain(&primary, device))
    return false;
  const bool same = primary == context;
  cuDevicePrimaryCtxRelease(device);
  return same;
}

bool isPrimaryAndKeepsIt(CUcontext context, CUdevice device) {
  CUcontext primary{};
  if (cuDevicePrimaryCtxRetain(&primary, device))
  // CHECK: :[[@LINE-1]]:7: warning: primary context 'primary' retained here is never released, so each call of 'isPrimaryAndKeepsIt' leaks a reference [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE+2]]:3: note: returning here without a release
    return false;
  return primary == context;
}
