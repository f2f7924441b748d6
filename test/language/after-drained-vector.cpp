// The code after a loop that empties a vector of two is reached.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>
#include <vector>

void drain(CUcontext ctx, CUdeviceptr a, CUdeviceptr b) {
  std::vector<CUdeviceptr> rows;
  rows.push_back(a);
  rows.push_back(b);
  while (!rows.empty()) {
    cuMemFree(rows.back());
    rows.pop_back();
  }
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'drain' returns, if 'cuCtxSynchronize' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: assuming 'cuCtxSynchronize' fails
  // CHECK-NEXT: :[[@LINE+6]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+7]]:3: note: on other paths it is popped here
  if (cuCtxSynchronize()) {
#ifdef CORRECT
    cuCtxPopCurrent(nullptr);
#endif
    return;
  }
  cuCtxPopCurrent(nullptr);
}
