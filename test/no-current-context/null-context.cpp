// A null context stands for the current one.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <future>

void named(CUcontext context, unsigned *version) {
  std::async(std::launch::async, [=] {
    cuCtxGetApiVersion(context, version);
  }).wait();
}

void nullWithOneCurrent(CUcontext context, unsigned *version) {
  std::async(std::launch::async, [=] {
    cuCtxSetCurrent(context);
    cuCtxGetApiVersion(nullptr, version);
  }).wait();
}

void nullWithNone(unsigned *version) {
  std::async(std::launch::async, [=] {
    cuCtxGetApiVersion(nullptr, version);
    // CHECK: :[[@LINE-1]]:5: warning: 'cuCtxGetApiVersion' fails here, as no context is current on a new thread [cudactx-no-current-context]
    // CHECK-NEXT: :[[@LINE-3]]:3: note: through this call to the lambda
  }).wait();
}
