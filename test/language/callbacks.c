// RUN: %check_cudactx %s
#include <cuda.h>
#include <pthread.h>

int step(void);

struct backend {
  void (*enter)(CUcontext);
  void (*leave)(void);
};
static void enter(CUcontext ctx) { cuCtxPushCurrent(ctx); }
static void leave(void) { cuCtxPopCurrent(NULL); }
const struct backend cuda = {.enter = enter, .leave = leave};

void through_a_table(const struct backend *b, CUcontext ctx) {
  b->enter(ctx);
  step();
  b->leave();
}

void leaves_early(const struct backend *b, CUcontext ctx) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  b->enter(ctx);
  if (step() < 0)
    return;
  b->leave();
}

static void *with_context(void *ctx) {
  cuCtxSetCurrent(ctx);
  cuCtxSynchronize();
  return NULL;
}

static void *without_context(void *unused) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-no-current-context]
  cuCtxSynchronize();
  return unused;
}

void start(CUcontext ctx) {
  pthread_t threads[2];
  pthread_create(&threads[0], NULL, with_context, ctx);
  pthread_create(&threads[1], NULL, without_context, NULL);
}
