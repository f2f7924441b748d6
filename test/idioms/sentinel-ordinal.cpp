// An ordinal of -1 says that nothing was retained.
//
// RUN: %check_cudactx %s

#include <cuda.h>

static int adoptOrRetain(int ordinal) {
  CUcontext current = nullptr;
  cuCtxGetCurrent(&current);
  if (current != nullptr || ordinal < 0)
    return -1;
  if (cuDevicePrimaryCtxRetain(&current, ordinal) != CUDA_SUCCESS)
    return -1;
  return ordinal;
}

void warmUp(int ordinal) {
  const int held = adoptOrRetain(ordinal);
  if (held >= 0)
    cuDevicePrimaryCtxRelease(held);
}

size_t stackLimit(CUdevice device) {
  CUcontext primary = nullptr;
  size_t limit = 0;
  cuDevicePrimaryCtxRetain(&primary, device);
  if (primary) {
    cuCtxPushCurrent(primary);
    cuCtxGetLimit(&limit, CU_LIMIT_STACK_SIZE);
    cuCtxPopCurrent(nullptr);
  }
  if (primary != nullptr)
    cuDevicePrimaryCtxRelease(device);
  return limit;
}

unsigned apiVersion(bool borrow, CUcontext context) {
  int held = -1;
  unsigned version = 0;
  if (!borrow && cuDevicePrimaryCtxRetain(&context, 0) == CUDA_SUCCESS)
    held = 0;
  cuCtxGetApiVersion(context, &version);
  if (held >= 0)
    cuDevicePrimaryCtxRelease(held);
  return version;
}

unsigned forgetsDeviceZero(bool borrow, CUcontext context) {
  int held = -1;
  unsigned version = 0;
  if (!borrow && cuDevicePrimaryCtxRetain(&context, 0) == CUDA_SUCCESS)
  // CHECK: :[[@LINE-1]]:18: warning: primary context 'context' retained here is never released, so each call of 'forgetsDeviceZero' leaks a reference [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE+5]]:3: note: returning here without a release
    held = 0;
  cuCtxGetApiVersion(context, &version);
  if (held > 0)
    cuDevicePrimaryCtxRelease(held);
  return version;
}
