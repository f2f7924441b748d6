// Destroying a green context pops nothing.
//
// REQUIRES: green-contexts
// RUN: %check_cudactx %s

#include <cuda.h>

static CUcontext viewOf(CUgreenCtx green) {
  CUcontext view = nullptr;
  cuCtxFromGreenCtx(&view, green);
  return view;
}

void benchmark(CUdevResourceDesc sms, CUdevice device, CUdeviceptr data) {
  CUgreenCtx slice;
  cuGreenCtxCreate(&slice, sms, device, CU_GREEN_CTX_DEFAULT_STREAM);
  cuCtxPushCurrent(viewOf(slice));
  cuMemsetD32(data, 0, 1024);
  cuGreenCtxDestroy(slice);
  cuCtxPopCurrent(nullptr);
}

void countsOnTheDestroy(CUdevResourceDesc sms, CUdevice device,
                        CUdeviceptr data) {
  CUgreenCtx slice;
  cuGreenCtxCreate(&slice, sms, device, CU_GREEN_CTX_DEFAULT_STREAM);
  cuCtxPushCurrent(viewOf(slice));
  // CHECK: :[[@LINE-1]]:3: warning: context 'viewOf(slice)' pushed here is still on the stack when 'countsOnTheDestroy' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:1: note: returning here without a pop
  cuMemsetD32(data, 0, 1024);
  cuGreenCtxDestroy(slice);
}
