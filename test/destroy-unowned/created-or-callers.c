// A library keeps the caller's context or creates one, and destroys either.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

static CUcontext home;
static int is_ours;

int start(void) {
  cuCtxGetCurrent(&home);
  is_ours = !home;
  if (!home)
    return cuCtxCreate(&home, NULL, 0, 0);
  return 0;
}

void stop(void) {
#ifdef CORRECT
  if (is_ours)
#endif
  cuCtxDestroy(home);
  // CHECK: :[[@LINE-1]]:3: warning: context 'home' is only borrowed; destroying it ends it for its owner, or fails if it is the primary context [cudactx-destroy-unowned]
  // CHECK-NEXT: :[[@LINE-13]]:3: note: it comes from 'cuCtxGetCurrent' here
}
