// A variable that only fills a container is not the last handle.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>
#include <vector>

void on_two_devices() {
  std::vector<CUcontext> all;
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here is never destroyed, as its last handle is overwritten [cudactx-context-leak]
  // CHECK-NEXT: :[[@LINE+5]]:3: note: the handle is overwritten here
  cuCtxPopCurrent(nullptr);
#ifdef CORRECT
  all.push_back(ctx);
#endif
  cuCtxCreate(&ctx, nullptr, 0, 1);
  cuCtxPopCurrent(nullptr);
  all.push_back(ctx);
  for (CUcontext each : all)
    cuCtxDestroy(each);
}
