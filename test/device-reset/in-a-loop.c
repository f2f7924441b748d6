// The second round meets what the first has reset.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"
#include <cuda_runtime_api.h>

static void run(CUcontext ctx) {
  cuCtxSetCurrent(ctx);
  cudaDeviceReset();
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaDeviceReset' wipes the primary context while a reference to it is held [cudactx-device-reset]
  // CHECK-NEXT: :[[@LINE+10]]:5: note: through this call to 'run'
  // CHECK-NEXT: :[[@LINE+7]]:8: note: the reference is taken here
  // CHECK-NEXT: :[[@LINE+8]]:5: note: through this call to 'run'
  // CHECK-NEXT: :[[@LINE-6]]:3: note: work goes on here
}

int main(int argc, char **argv) {
  CUcontext ctx;
  MUST(cuDevicePrimaryCtxRetain(&ctx, 0));
  for (int i = 0; i < argc; ++i)
    run(ctx);
  return 0;
}
