// The last handle of a created context is lost.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <stdlib.h>

int ready(void);

void popped_and_forgotten(void) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here is never destroyed, and its handle is lost when 'popped_and_forgotten' returns [cudactx-context-leak]
  // CHECK-NEXT: :[[@LINE+3]]:1: note: returning here with the handle lost
  cuCtxSynchronize();
  cuCtxPopCurrent(NULL);
}

int skips_pop_and_destroy(void) {
  CUcontext ctx;
  if (cuCtxCreate(&ctx, NULL, 0, 0) != CUDA_SUCCESS)
  // CHECK: :[[@LINE-1]]:7: warning: context 'ctx' created here is not destroyed when 'skips_pop_and_destroy' returns [cudactx-context-leak]
  // CHECK-NEXT: :[[@LINE+4]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+4]]:5: note: returning here with the handle lost
  // CHECK-NEXT: :[[@LINE+4]]:3: note: on other paths it is destroyed here
    return -1;
  if (!ready())
    return -1;
  cuCtxDestroy(ctx);
  return 0;
}

void overwritten(void) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here is never destroyed, as its last handle is overwritten [cudactx-context-leak]
  // CHECK-NEXT: :[[@LINE+2]]:3: note: the handle is overwritten here
  cuCtxPopCurrent(NULL);
  cuCtxCreate(&ctx, NULL, 0, 1);
  cuCtxDestroy(ctx);
}

struct session {
  CUcontext ctx;
};

struct session *owner_is_freed(void) {
  struct session *s = malloc(sizeof *s);
  if (!s)
    return NULL;
  cuCtxCreate(&s->ctx, NULL, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 's->ctx' created here is not destroyed when 'owner_is_freed' returns [cudactx-context-leak]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+4]]:5: note: returning here with the handle lost
  cuCtxPopCurrent(NULL);
  if (!ready()) {
    free(s);
    return NULL;
  }
  return s;
}
