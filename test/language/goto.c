// RUN: %check_cudactx %s
#include <cuda.h>

int step(void);

int shared_label(CUcontext ctx) {
  int result = -1;
  if (cuCtxPushCurrent(ctx) != CUDA_SUCCESS)
    goto out;
  if (step() < 0)
    goto pop;
  result = 0;
pop:
  cuCtxPopCurrent(NULL);
out:
  return result;
}

int past_the_pop(CUcontext ctx) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  cuCtxPushCurrent(ctx);
  if (step() < 0)
    goto out;
  cuCtxPopCurrent(NULL);
  return 0;
out:
  return -1;
}

void retry(CUcontext ctx) {
again:
  cuCtxPushCurrent(ctx);
  int status = step();
  cuCtxPopCurrent(NULL);
  if (status > 0)
    goto again;
}

#define TRY(call)                                                              \
  do {                                                                         \
    if ((call) < 0)                                                            \
      goto fail;                                                               \
  } while (0)

int jump_in_a_macro(CUcontext ctx) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  cuCtxPushCurrent(ctx);
  TRY(step());
  cuCtxPopCurrent(NULL);
  return 0;
fail:
  return -1;
}

// Its paths are unknown, so it is left alone.
void computed(CUcontext ctx, int which) {
  void *targets[] = {&&pop, &&out};
  cuCtxPushCurrent(ctx);
  goto *targets[which];
pop:
  cuCtxPopCurrent(NULL);
out:;
}
