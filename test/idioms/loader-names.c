// The driver is loaded at run time, with the user's own names and typedefs.
//
// RUN: %check_cudactx %s

typedef void *CUcontext;
typedef int CUresult;
typedef CUresult (*PFN_cuCtxPushCurrent_v4000)(CUcontext);
typedef CUresult (*PFN_cuCtxPopCurrent_v4000)(CUcontext *);

struct table {
  CUresult (*cuCtxPushCurrent)(CUcontext);
  CUresult (*cuCtxPopCurrent)(CUcontext *);
  CUresult (*CtxPushCurrent)(CUcontext);
  CUresult (*CtxPopCurrent)(CUcontext *);
  CUresult (*hipCtxPushCurrent)(CUcontext);
  CUresult (*hipCtxPopCurrent)(CUcontext *);
  PFN_cuCtxPushCurrent_v4000 enter;
  PFN_cuCtxPopCurrent_v4000 leave;
};
CUresult CuCtxPushCurrent(CUcontext);
CUresult CuCtxPopCurrent(CUcontext *);
extern CUresult (*p_cuCtxPushCurrent_v2)(CUcontext);
extern CUresult (*p_cuCtxPopCurrent_v2)(CUcontext *);
int ready(void);

void same_name(struct table *cu, CUcontext ctx) {
  if (cu->cuCtxPushCurrent(ctx) != 0)
  // CHECK: :[[@LINE-1]]:11: warning: context 'ctx' pushed here is still on the stack when 'same_name' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+4]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+5]]:1: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+3]]:9: note: on other paths it is popped here
    return;
  if (ready())
    cu->cuCtxPopCurrent(&ctx);
}

void no_prefix(struct table *cu, CUcontext ctx) {
  cu->CtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:7: warning: context 'ctx' pushed here is still on the stack when 'no_prefix' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+4]]:1: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+2]]:9: note: on other paths it is popped here
  if (ready())
    cu->CtxPopCurrent(&ctx);
}

void by_typedef(struct table *cu, CUcontext ctx) {
  cu->enter(ctx);
  // CHECK: :[[@LINE-1]]:7: warning: context 'ctx' pushed here is still on the stack when 'by_typedef' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+4]]:1: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+2]]:9: note: on other paths it is popped here
  if (ready())
    cu->leave(&ctx);
}

void capital(CUcontext ctx) {
  CuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' pushed here is still on the stack when 'capital' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+4]]:1: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+2]]:5: note: on other paths it is popped here
  if (ready())
    CuCtxPopCurrent(&ctx);
}

void prefix_and_version(CUcontext ctx) {
  (*p_cuCtxPushCurrent_v2)(ctx);
  // CHECK: :[[@LINE-1]]:5: warning: context 'ctx' pushed here is still on the stack when 'prefix_and_version' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+3]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+4]]:1: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+2]]:7: note: on other paths it is popped here
  if (ready())
    (*p_cuCtxPopCurrent_v2)(&ctx);
}

void balanced(struct table *cu, CUcontext ctx) {
  if (cu->enter(ctx))
    return;
  ready();
  CuCtxPopCurrent(&ctx);
}

void another_stack(struct table *cu, CUcontext ctx) {
  cu->hipCtxPushCurrent(ctx);
  if (ready())
    cu->hipCtxPopCurrent(&ctx);
}
