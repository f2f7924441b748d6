// What the engine makes of a wrapper.
//
// RUN: cudactx-ir --summaries %s -- %cuda_flags | FileCheck %s

#include <cuda.h>

// CHECK-LABEL: summary enter
// CHECK-NEXT:    returns 1
// CHECK-NEXT:      pushes@[[@LINE+3]] param0
// CHECK-NEXT:    returns 0 after failure@[[@LINE+2]]
int enter(CUcontext ctx) {
  if (cuCtxPushCurrent(ctx) == CUDA_SUCCESS)
    return 1;
  return 0;
}
