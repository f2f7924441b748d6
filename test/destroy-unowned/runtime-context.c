// What the runtime made current is the primary context.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>

static void close_context(CUcontext ctx) {
  cuCtxDestroy(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' is a primary context; destroying it fails and releases nothing [cudactx-destroy-unowned]
  // CHECK-NEXT: :[[@LINE+7]]:3: note: it comes from 'cuCtxGetCurrent' here
  // CHECK-NEXT: :[[@LINE+7]]:3: note: through this call to 'close_context'
}

int main(void) {
  CUcontext ctx;
  cudaFree(NULL);
  cuCtxGetCurrent(&ctx);
  close_context(ctx);
}
