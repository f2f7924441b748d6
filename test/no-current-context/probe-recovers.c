// A call that only asks whether there is a context is no fault.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <pthread.h>

static CUcontext shared;
static CUstream uploads;

static void *binds(void *unused) {
  CUdevice device;
  switch (cuCtxGetDevice(&device)) {
  case CUDA_SUCCESS:
    break;
  case CUDA_ERROR_INVALID_CONTEXT:
    cuCtxSetCurrent(shared);
    break;
  default:
    return NULL;
  }
  cuStreamCreate(&uploads, CU_STREAM_NON_BLOCKING);
  return unused;
}

static void *binds_on_the_wrong_branch(void *unused) {
  CUcontext current;
  cuCtxGetCurrent(&current);
  if (current)
    cuCtxSetCurrent(shared);
  cuStreamCreate(&uploads, CU_STREAM_NON_BLOCKING);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuStreamCreate' fails here, as no context is current on a new thread [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE+7]]:3: note: through this call to 'binds_on_the_wrong_branch'
  return unused;
}

void start_uploaders(pthread_t threads[2], CUcontext context) {
  shared = context;
  pthread_create(&threads[0], NULL, binds, NULL);
  pthread_create(&threads[1], NULL, binds_on_the_wrong_branch, NULL);
}
