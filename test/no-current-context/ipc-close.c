// A mapping is opened under a push, and closed with none.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

void attach(CUcontext ctx, CUipcMemHandle handle, CUdeviceptr *view) {
  cuCtxPushCurrent(ctx);
  cuIpcOpenMemHandle(view, handle, 1);
  cuCtxPopCurrent(NULL);
}

void detach(CUcontext ctx, CUdeviceptr view) {
#ifdef CORRECT
  cuCtxPushCurrent(ctx);
#endif
  cuIpcCloseMemHandle(view);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuIpcCloseMemHandle' fails unless the caller has a context current, as 'detach' makes none current for it [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE-10]]:3: note: 'cuIpcOpenMemHandle' runs in a context that 'attach' makes current
#ifdef CORRECT
  cuCtxPopCurrent(NULL);
#endif
}
