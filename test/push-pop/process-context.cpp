// The context that a program keeps in a global may stay current to the end.
//
// RUN: %check_cudactx %s

#include <cuda.h>

bool usable();
static CUcontext shared;

static int run() {
  cuCtxCreate(&shared, nullptr, 0, 0);
  if (!usable())
    return 1;
  cuCtxSynchronize();
  cuCtxDestroy(shared);
  return 0;
}

static int probe() {
  CUcontext own;
  cuCtxCreate(&own, nullptr, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'own' created here is not destroyed when 'probe' returns [cudactx-context-leak]
  if (!usable())
    return 1;
  cuCtxDestroy(own);
  return 0;
}

int main() { return probe() ? 2 : run(); }
