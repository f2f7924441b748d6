// A context that is made once and kept until exit.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <pthread.h>

static CUcontext shared;
static pthread_once_t once = PTHREAD_ONCE_INIT;

static void create(void) {
  cuCtxCreate(&shared, NULL, 0, 0);
  cuCtxPopCurrent(NULL);
}

CUcontext shared_context(void) {
  pthread_once(&once, create);
  return shared;
}

CUcontext primary_context(int dev) {
  static CUcontext cache[8];
  if (cache[dev] == NULL)
    cuDevicePrimaryCtxRetain(&cache[dev], dev);
  return cache[dev];
}

void use_both(int dev) {
  for (int round = 0; round < 2; ++round) {
    cuCtxPushCurrent(round ? shared_context() : primary_context(dev));
    cuCtxSynchronize();
    cuCtxPopCurrent(NULL);
  }
}
