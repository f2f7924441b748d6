// One context in main is for the process; one for each job is a leak.
//
// RUN: %check_cudactx %s

#include <cuda.h>

int more_jobs(void);

int main(void) {
  cuInit(0);
  while (more_jobs()) {
    CUcontext ctx;
    cuCtxCreate(&ctx, NULL, 0, 0);
    // CHECK: :[[@LINE-1]]:5: warning: context 'ctx' created here is never destroyed, as its last handle is overwritten [cudactx-context-leak]
    // CHECK-NEXT: :[[@LINE-2]]:5: note: the handle is overwritten here
    cuCtxSynchronize();
    cuCtxPopCurrent(NULL);
  }
}
