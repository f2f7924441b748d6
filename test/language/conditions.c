// RUN: %check_cudactx %s
#include <cuda.h>

int work(void);

#define UNLIKELY(c) __builtin_expect(!!(c), 0)
#define BOOLEAN(c)                                                             \
  __extension__({                                                              \
    int truth;                                                                 \
    if (c)                                                                     \
      truth = 1;                                                               \
    else                                                                       \
      truth = 0;                                                               \
    truth;                                                                     \
  })

int hinted(CUcontext ctx) {
  if (UNLIKELY(BOOLEAN(!ctx || cuCtxPushCurrent(ctx) != CUDA_SUCCESS)))
    return -1;
  work();
  cuCtxPopCurrent(NULL);
  return 0;
}

int short_circuit(CUcontext ctx) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  if (cuCtxPushCurrent(ctx) != CUDA_SUCCESS || work() < 0)
    return -1;
  cuCtxPopCurrent(NULL);
  return 0;
}

void as_a_value(CUcontext ctx) {
  int pushed = ctx && cuCtxPushCurrent(ctx) == CUDA_SUCCESS;
  work();
  pushed ? (void)cuCtxPopCurrent(NULL) : (void)0;
}

void same_float_test(CUcontext ctx, float load) {
  if (load > 0.5f)
    cuCtxPushCurrent(ctx);
  work();
  if (load > 0.5f)
    cuCtxPopCurrent(NULL);
}

void no_such_index(CUcontext ctx) {
  unsigned index = -1;
  cuCtxPushCurrent(ctx);
  if (index != 0xffffffff || !(index > 0))
    return;
  cuCtxPopCurrent(NULL);
}
