// Only a call that may be there to set a context up makes an empty stack
// unknown.
//
// RUN: %check_cudactx %s

#include <cuda.h>

void count(int items);
void bind_gpu(void);
void attend_to(void *job);

void *counts(void *job) {
  count(1);
  cuCtxSynchronize();
  // CHECK: :[[@LINE-1]]:3: warning: 'cuCtxSynchronize' fails here, as no context is current on a new thread [cudactx-no-current-context]
  return job;
}

void *binds(void *job) {
  bind_gpu();
  cuCtxSynchronize();
  return job;
}

void *hands_over(void *job) {
  attend_to(job);
  cuCtxSynchronize();
  return job;
}

void *pops_too_soon(void *job) {
  cuCtxPushCurrent(job);
  attend_to(job);
  cuCtxPopCurrent(NULL);
  cuCtxSynchronize();
  // CHECK: :[[@LINE-1]]:3: warning: 'cuCtxSynchronize' fails here, as no context is current any more [cudactx-no-current-context]
  return job;
}
