#include "api.h"

void skips_pop(CUcontext context, int early) {
  enter(context);
  if (early)
    return;
  leave();
}

void destroys_primary(void) { cuCtxDestroy_v2(primary()); }

void mixes(void) {
  CUcontext context;
  cuCtxCreate_v2(&context, 0, 0);
  transform();
  cuCtxDestroy_v2(context);
}
