// An error object that is stored through a pointer says that the call failed.
//
// RUN: %check_cudactx %s

#include <cuda.h>

typedef struct Error Error;
Error *error_new(int code);

static void check(CUresult result, Error **error) {
  if (result != CUDA_SUCCESS)
    *error = error_new(result);
}

Error *waits(CUcontext ctx) {
  Error *error = NULL;
  check(cuCtxPushCurrent(ctx), &error);
  if (error)
    return error;
  cuCtxSynchronize();
  cuCtxPopCurrent(NULL);
  return NULL;
}

Error *leaves_early(CUcontext ctx) {
  Error *error = NULL;
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'leaves_early' returns, if 'cuCtxSynchronize' fails [cudactx-push-pop]
  check(cuCtxSynchronize(), &error);
  if (error)
    return error;
  cuCtxPopCurrent(NULL);
  return NULL;
}
