// Several results are gathered in one flag.
//
// RUN: %check_cudactx %s

#include <cuda.h>

bool stopsAtTheFirst(CUcontext context, CUdevice device, size_t *total) {
  bool ok = cuDeviceTotalMem(total, device) == CUDA_SUCCESS;
  ok = ok && cuCtxPushCurrent(context) == CUDA_SUCCESS;
  if (!ok)
    return false;
  ok &= cuCtxSynchronize() == CUDA_SUCCESS;
  ok &= cuCtxPopCurrent(nullptr) == CUDA_SUCCESS;
  return ok;
}

bool skipsThePop(CUcontext context) {
  if (cuCtxPushCurrent(context) != CUDA_SUCCESS)
  // CHECK: :[[@LINE-1]]:7: warning: context 'context' pushed here is still on the stack when 'skipsThePop' returns, if 'cuCtxSynchronize' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+5]]:13: note: assuming 'cuCtxSynchronize' fails
  // CHECK-NEXT: :[[@LINE+5]]:8: note: taking this branch
  // CHECK-NEXT: :[[@LINE+5]]:3: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+3]]:14: note: on other paths it is popped here
    return false;
  bool ok = cuCtxSynchronize() == CUDA_SUCCESS;
  ok = ok && cuCtxPopCurrent(nullptr) == CUDA_SUCCESS;
  return ok;
}

bool pushesAfterAFailure(CUcontext context, CUdevice device, size_t *total) {
  bool ok = cuDeviceTotalMem(total, device) == CUDA_SUCCESS;
  ok &= cuCtxPushCurrent(context) == CUDA_SUCCESS;
  // CHECK: :[[@LINE-1]]:9: warning: context 'context' pushed here is still on the stack when 'pushesAfterAFailure' returns, if 'cuDeviceTotalMem' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE-3]]:13: note: assuming 'cuDeviceTotalMem' fails
  // CHECK-NEXT: :[[@LINE+3]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+4]]:10: note: on other paths it is popped here
  if (!ok)
    return false;
  cuCtxSynchronize();
  return cuCtxPopCurrent(nullptr) == CUDA_SUCCESS;
}
