// Every form of the comment, on which the plugin and the runner must agree.
// RUN: %check_cudactx %s
// RUN: %exits 1 %cudactx %s --stats -- 2>&1 | grep 'under NO.*: 5$'

#include <cuda.h>

#define REST                                                                   \
  if (early)                                                                   \
    return;                                                                    \
  cuCtxPopCurrent(0);

void bare(CUcontext context, int early) {
  cuCtxPushCurrent(context); // NOLINT
  REST
}

void named(CUcontext context, int early) {
  cuCtxPushCurrent(context); /* NOLINT(misc-other, cudactx-push-pop) */
  REST
}

void next_line(CUcontext context, int early) {
  // NOLINTNEXTLINE(cudactx-*)
  cuCtxPushCurrent(context);
  REST
}

// NOLINTBEGIN(cudactx-push-pop)
void block(CUcontext context, int early) {
  cuCtxPushCurrent(context);
  REST
}
// NOLINTEND(cudactx-push-pop)

// NOLINTBEGIN
void bare_block(CUcontext context, int early) {
  cuCtxPushCurrent(context);
  REST
}
// NOLINTEND

void other_check(CUcontext context, int early) {
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} [cudactx-push-pop]
  cuCtxPushCurrent(context); // NOLINT(cudactx-context-leak)
  REST
}
