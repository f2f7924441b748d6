// A slot is whatever function its name was looked up as.
//
// UNSUPPORTED: cuda-11
// RUN: %check_cudactx %s

#include <cuda.h>
#include <dlfcn.h>

void *GetProcAddress(void *library, const char *name);
int ready(void);

static struct {
  CUresult (*enter)(CUcontext);
  CUresult (*leave)(CUcontext *);
} api;
static CUresult (*hold)(CUcontext *, CUdevice);
static CUresult (*drop)(CUdevice);

void load(void *library) {
  api.enter = (CUresult (*)(CUcontext))dlsym(library, "cuCtxPushCurrent_v2");
  *(void **)&api.leave = dlsym(library, "cuCtxPopCurrent_v2");
  hold = GetProcAddress(library, "cuDevicePrimaryCtxRetain");
  cuGetProcAddress("cuDevicePrimaryCtxRelease", (void **)&drop, 12000, 0, NULL);
}

void balanced(void) {
  CUcontext ctx;
  hold(&ctx, 0);
  api.enter(ctx);
  ready();
  api.leave(&ctx);
  drop(0);
}

void unbalanced(void) {
  CUcontext ctx;
  hold(&ctx, 0);
  // CHECK: :[[@LINE-1]]:3: warning: primary context 'ctx' retained here is not released when 'unbalanced' returns [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE+8]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+8]]:5: note: returning here without the release
  // CHECK-NEXT: :[[@LINE+9]]:3: note: on other paths it is released here
  api.enter(ctx);
  // CHECK: :[[@LINE-1]]:7: warning: context 'ctx' pushed here is still on the stack when 'unbalanced' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+3]]:7: note: on other paths it is popped here
  if (!ready())
    return;
  api.leave(&ctx);
  drop(0);
}
