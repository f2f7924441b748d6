// The create and the runtime work may each be any number of calls away.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"
#include <cuda_runtime_api.h>

static CUcontext open_device(int ordinal) {
  CUdevice dev;
  CUcontext ctx;
  MUST(cuDeviceGet(&dev, ordinal));
  MUST(cuCtxCreate(&ctx, nullptr, 0, dev));
  // CHECK: :[[@LINE-1]]:8: warning: context 'ctx' created here is used by the CUDA runtime; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
  // CHECK-NEXT: :[[@LINE+16]]:3: note: through this call to 'under'
  // CHECK-NEXT: :[[@LINE+8]]:3: note: through this call to the lambda
  // CHECK-NEXT: :[[@LINE+14]]:24: note: 'cudaDeviceSynchronize' runs in the created context
  MUST(cuCtxPopCurrent(nullptr));
  return ctx;
}

template <typename Work> static void under(CUcontext ctx, Work work) {
  MUST(cuCtxPushCurrent(ctx));
  work();
  MUST(cuCtxPopCurrent(nullptr));
}

int main() {
  MUST(cuInit(0));
  CUcontext ctx = open_device(0);
  under(ctx, [] { MUST(cudaDeviceSynchronize()); });
  MUST(cuCtxDestroy(ctx));
}
