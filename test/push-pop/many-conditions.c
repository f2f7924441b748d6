// Conditions with no bearing on the stack do not crowd out the one that has.
//
// RUN: %check_cudactx %s

#include <cuda.h>

struct job {
  int kind, size, dirty, format, scale;
};

void run(CUcontext ctx, struct job *job, int enter) {
  if (job->dirty)
    job->scale = 2;
  if (enter)
    cuCtxPushCurrent(ctx);
    // CHECK: :[[@LINE-1]]:5: warning: context 'ctx' pushed here is still on the stack when 'run' returns [cudactx-push-pop]
    // CHECK-NEXT: :[[@LINE+20]]:7: note: taking this branch
    // CHECK-NEXT: :[[@LINE+20]]:5: note: returning here without a pop
    // CHECK-NEXT: :[[@LINE+22]]:5: note: on other paths it is popped here
  switch (job->kind) {
  case 0:
    job->format = 4;
    break;
  case 1:
    job->format = 3;
    break;
  case 2:
    job->format = 2;
    break;
  case 3:
    job->format = 1;
    break;
  case 5:
    job->format = 8;
    break;
  }
  if (job->size == 0)
    return;
  cuMemsetD8(job->format, job->scale, job->size);
  if (enter)
    cuCtxPopCurrent(NULL);
}
