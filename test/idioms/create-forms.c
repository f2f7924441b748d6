// The older creates, as code with its own declarations has them.
//
// RUN: %check_cudactx %s

typedef struct CUctx_st *CUcontext;
typedef int CUresult;
CUresult cuCtxCreate_v2(CUcontext *, unsigned flags, int dev);
CUresult cuCtxCreate_v3(CUcontext *, void *, int, unsigned flags, int dev);
CUresult cuGLCtxCreate_v2(CUcontext *, unsigned flags, int dev);
CUresult cuCtxPopCurrent_v2(CUcontext *);

CUcontext create_then_pop(void) {
  CUcontext ctx, popped;
  cuCtxCreate_v2(&ctx, 0, 0);
  cuCtxPopCurrent_v2(&popped);
  return popped;
}

void five_arguments(void) {
  CUcontext ctx;
  cuCtxCreate_v3(&ctx, 0, 0, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here is never destroyed, and its handle is lost when 'five_arguments' returns [cudactx-context-leak]
  // CHECK-NEXT: :[[@LINE+2]]:1: note: returning here with the handle lost
  cuCtxPopCurrent_v2(&ctx);
}

void for_opengl(void) {
  CUcontext ctx;
  cuGLCtxCreate_v2(&ctx, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here is never destroyed, and its handle is lost when 'for_opengl' returns [cudactx-context-leak]
  // CHECK-NEXT: :[[@LINE+2]]:1: note: returning here with the handle lost
  cuCtxPopCurrent_v2(&ctx);
}
