// A library keeps its context in a global, and its teardown forgets it.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DNO_TEARDOWN

#include <cuda.h>

static CUcontext ctx;
static CUstream queue;

int codec_startup(CUdevice device) {
  if (cuCtxCreate(&ctx, NULL, 0, device))
  // CHECK: :[[@LINE-1]]:7: warning: context 'ctx' created here is not destroyed by 'codec_shutdown' [cudactx-context-leak]
  // CHECK-NEXT: :[[@LINE+8]]:6: note: 'codec_shutdown' frees what was made in it, and leaves it behind
    return -1;
  cuStreamCreate(&queue, CU_STREAM_NON_BLOCKING);
  cuCtxPopCurrent(NULL);
  return 0;
}

#ifndef NO_TEARDOWN
void codec_shutdown(void) {
  cuStreamDestroy(queue);
#ifdef CORRECT
  cuCtxDestroy(ctx);
#endif
}
#endif
