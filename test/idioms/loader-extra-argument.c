// Wrappers with no body that take the loader first and return a plain integer.
//
// RUN: %check_cudactx %s

#include <cuda.h>

struct loader;
int ld_cuCtxPushCurrent(struct loader *, CUcontext);
int ld_cuCtxPopCurrent(struct loader *, CUcontext *);
int ready(void);

int minus_one_is_failure(struct loader *ld, CUcontext ctx) {
  if (ld_cuCtxPushCurrent(ld, ctx) == -1)
    return -1;
  ready();
  return ld_cuCtxPopCurrent(ld, &ctx);
}

int zero_is_failure(struct loader *ld, CUcontext ctx) {
  if (!ld_cuCtxPushCurrent(ld, ctx))
    return 0;
  ready();
  return ld_cuCtxPopCurrent(ld, &ctx);
}

int forgets(struct loader *ld, CUcontext ctx) {
  if (ld_cuCtxPushCurrent(ld, ctx) == -1)
  // CHECK: :[[@LINE-1]]:7: warning: context 'ctx' pushed here is still on the stack when 'forgets' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+4]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+4]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+4]]:10: note: on other paths it is popped here
    return -1;
  if (!ready())
    return -1;
  return ld_cuCtxPopCurrent(ld, &ctx);
}
