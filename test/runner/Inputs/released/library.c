#include "api.h"

void enter(CUcontext context) { cuCtxPushCurrent(context); }
void leave(void) { cuCtxPopCurrent(0); }

CUcontext primary(void) {
  CUcontext context;
  cuDevicePrimaryCtxRetain(&context, 0);
  return context;
}

void transform(void) {
  int plan;
  cufftPlan1d(&plan, 64, 0x29, 1);
  cufftDestroy(plan);
}
