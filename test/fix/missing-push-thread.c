// A thread's entry gets the push, as main does.
// RUN: %check_fix %s
#include "Inputs/work.h"

#include <pthread.h>

static void *worker(void *result) {
  CUcontext ctx;
  CUresult rc;
  MUST(cuDevicePrimaryCtxRetain(&ctx, 0));
  MUST(cuCtxSynchronize());
  rc = cuDevicePrimaryCtxRelease(0);
  return rc ? NULL : result;
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, 0));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED-NEXT:   MUST(cuCtxSynchronize());
// FIXED-NEXT:   cuCtxPopCurrent(NULL);
// FIXED-NEXT:   rc = cuDevicePrimaryCtxRelease(0);

void start(pthread_t *thread) { pthread_create(thread, NULL, worker, NULL); }
