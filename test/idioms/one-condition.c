// The condition holds across opaque calls that are given its struct.
//
// RUN: %check_cudactx %s

#include <cuda.h>

struct job {
  CUcontext ctx;
  int on_gpu;
  int verbose;
  enum { HOST, DEVICE } format;
};

void process(struct job *job);
int uses_gpu(const struct job *job);

void by_field(struct job *job) {
  if (job->on_gpu)
    cuCtxPushCurrent(job->ctx);
  process(job);
  if (job->on_gpu)
    cuCtxPopCurrent(NULL);
}

void by_comparison(struct job *job) {
  if (job->format == DEVICE && job->ctx)
    cuCtxPushCurrent(job->ctx);
  process(job);
  if (job->format != DEVICE || !job->ctx)
    return;
  cuCtxPopCurrent(NULL);
}

void by_predicate(struct job *job) {
  if (uses_gpu(job))
    cuCtxPushCurrent(job->ctx);
  process(job);
  if (uses_gpu(job))
    cuCtxPopCurrent(NULL);
}

void narrower_at_the_pop(struct job *job) {
  if (job->on_gpu)
    cuCtxPushCurrent(job->ctx);
    // CHECK: :[[@LINE-1]]:5: warning: context 'job->ctx' pushed here is still on the stack when 'narrower_at_the_pop' returns [cudactx-push-pop]
    // CHECK-NEXT: :[[@LINE+4]]:22: note: taking this branch
    // CHECK-NEXT: :[[@LINE+5]]:1: note: returning here without a pop
    // CHECK-NEXT: :[[@LINE+3]]:5: note: on other paths it is popped here
  process(job);
  if (job->on_gpu && job->verbose)
    cuCtxPopCurrent(NULL);
}
