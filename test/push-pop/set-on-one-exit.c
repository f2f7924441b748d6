// One exit puts the caller's context back, and another does not.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <pthread.h>

int upload(CUcontext ctx, CUdeviceptr *copy, const void *data, size_t size) {
  CUcontext callers;
  cuCtxGetCurrent(&callers);
  cuCtxSetCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' set here still replaces the caller's when 'upload' returns, if 'cuMemAlloc' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: assuming 'cuMemAlloc' fails
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here without restoring it
  // CHECK-NEXT: :[[@LINE+4]]:3: note: on other paths it is restored here
  if (cuMemAlloc(copy, size))
    return -1;
  cuMemcpyHtoD(*copy, data, size);
  cuCtxSetCurrent(callers);
  return 0;
}

int with_label(CUcontext ctx, CUdeviceptr *copy, size_t size) {
  CUcontext callers;
  cuCtxGetCurrent(&callers);
  if (cuCtxSetCurrent(ctx))
    return -1;
  CUresult status = cuMemAlloc(copy, size);
  if (status)
    goto out;
  status = cuMemsetD8(*copy, 0, size);
out:
  cuCtxSetCurrent(callers);
  return status ? -1 : 0;
}

void only_if_another(CUcontext ctx) {
  CUcontext callers;
  cuCtxGetCurrent(&callers);
  if (callers != ctx)
    cuCtxSetCurrent(ctx);
  cuCtxSynchronize();
  if (callers != ctx)
    cuCtxSetCurrent(callers);
}

void never_restores(CUcontext ctx) {
  cuCtxSetCurrent(ctx);
  cuCtxSynchronize();
}

// Its stack ends with it.
static void *waiter(void *ctx) {
  CUcontext before;
  cuCtxGetCurrent(&before);
  cuCtxSetCurrent(ctx);
  if (cuCtxSynchronize())
    return NULL;
  cuCtxSetCurrent(before);
  return NULL;
}

void wait_aside(pthread_t *thread, CUcontext ctx) {
  pthread_create(thread, NULL, waiter, ctx);
}
