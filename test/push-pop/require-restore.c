// With RequireRestore, a library must undo its cuCtxSetCurrent.
//
// RUN: %check_cudactx %s --config="{CheckOptions: {cudactx-push-pop.RequireRestore: true}}"
// RUN: %check_cudactx %s --check-prefix=DEFAULT

#include <cuda.h>

int ready(void);

void not_restored(CUcontext ctx) {
  cuCtxSetCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' set here still replaces the caller's when 'not_restored' returns [cudactx-push-pop]
  cuCtxSynchronize();
}

// Where another exit restores, it takes no option.
void not_on_every_path(CUcontext ctx) {
  CUcontext saved;
  cuCtxGetCurrent(&saved);
  cuCtxSetCurrent(ctx);
  // DEFAULT: :[[@LINE-1]]:3: warning: {{.*}} [cudactx-push-pop]
  // CHECK: :[[@LINE-2]]:3: warning: context 'ctx' set here still replaces the caller's when 'not_on_every_path' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+1]]:7: note: taking this branch
  if (!ready())
    return;
  cuCtxSetCurrent(saved);
}

void restored(CUcontext ctx) {
  CUcontext saved;
  cuCtxGetCurrent(&saved);
  cuCtxSetCurrent(ctx);
  cuCtxSynchronize();
  cuCtxSetCurrent(saved);
}

void *thread_entry(void *ctx) {
  cuCtxSetCurrent(ctx);
  cuCtxSynchronize();
  return NULL;
}
