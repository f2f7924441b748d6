// Two objects of one class have two contexts.
//
// RUN: %check_cudactx %s

#include <cuda.h>

struct Lane {
  Lane() {
    cuCtxCreate(&ctx, nullptr, 0, 0);
    cuStreamCreate(&stream, 0);
    cuEventCreate(&done, 0);
    cuCtxPopCurrent(nullptr);
  }
  Lane(const Lane &) = delete;
  ~Lane() { cuCtxDestroy(ctx); }
  CUcontext ctx;
  CUstream stream;
  CUevent done;
};

void hand_over() {
  Lane from, to;
  cuEventRecord(from.done, from.stream);
  cuStreamWaitEvent(to.stream, from.done, 0);
  cuEventRecord(from.done, to.stream);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuEventRecord' fails here, as event 'done' belongs to another context [cudactx-cross-context]
  // CHECK-NEXT: :[[@LINE-5]]:8: note: its own context comes from here
  // CHECK-NEXT: :[[@LINE-17]]:5: note: it is made here
  // CHECK-NEXT: :[[@LINE-7]]:14: note: the context of the call comes from here
}
