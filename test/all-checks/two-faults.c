// Two faults get one warning each, even at one call or one exit.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>

int ready(void);

void mixes_and_leaks(void) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here is never destroyed, and its handle is lost when 'mixes_and_leaks' returns [cudactx-context-leak]
  // CHECK-NEXT: :[[@LINE+5]]:1: note: returning here with the handle lost
  // CHECK: :[[@LINE-3]]:3: warning: context 'ctx' created here is used by the CUDA runtime; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
  // CHECK-NEXT: :[[@LINE+1]]:3: note: 'cudaDeviceSynchronize' runs in the created context
  cudaDeviceSynchronize();
  cuCtxPopCurrent(NULL);
}

void skips_pop_and_release(void) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, 0);
  // CHECK: :[[@LINE-1]]:3: warning: primary context 'ctx' retained here is not released when 'skips_pop_and_release' returns [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE+8]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+8]]:5: note: returning here without the release
  // CHECK-NEXT: :[[@LINE+9]]:3: note: on other paths it is released here
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'skips_pop_and_release' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+3]]:3: note: on other paths it is popped here
  if (!ready())
    return;
  cuCtxPopCurrent(NULL);
  cuDevicePrimaryCtxRelease(0);
}
