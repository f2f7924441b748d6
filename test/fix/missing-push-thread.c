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

void start(pthread_t *thread) { pthread_create(thread, NULL, worker, NULL); }
