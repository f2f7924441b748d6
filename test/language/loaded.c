// RUN: %check_cudactx %s
// The driver is loaded at run time, and there is no cuda.h.
#include <dlfcn.h>

int step(void);

static int (*enter)(void *), (*leave)(void **);
struct other_vendor {
  int (*cuCtxPushCurrent)(void *);
  int (*cuCtxPopCurrent)(void **);
};

void load(void *driver, struct other_vendor *hip) {
  *(void **)&enter = dlsym(driver, "cuCtxPushCurrent_v2");
  void *found = dlsym(driver, "cuCtxPopCurrent_v2");
  leave = found;
  hip->cuCtxPushCurrent = dlsym(driver, "hipCtxPushCurrent");
  hip->cuCtxPopCurrent = dlsym(driver, "hipCtxPopCurrent");
}

int balanced(void *ctx) {
  if (enter(ctx))
    return -1;
  int result = step();
  (*leave)(&ctx);
  return result;
}

int bound_by_string(void *ctx) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  enter(ctx);
  if (step() < 0)
    return -1;
  return leave(&ctx);
}

int not_cuda(struct other_vendor *hip, void *ctx) {
  hip->cuCtxPushCurrent(ctx);
  if (step() < 0)
    return -1;
  return hip->cuCtxPopCurrent(&ctx);
}

struct table {
  int (*CtxPushCurrent)(void *);
  int (*CtxPopCurrent)(void **);
};
const struct table *driver(void);

int known_by_name(void *ctx) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  driver()->CtxPushCurrent(ctx);
  if (step() < 0)
    return -1;
  return driver()->CtxPopCurrent(&ctx);
}
