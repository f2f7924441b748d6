#include <cuda.h>

struct Backend {
  void (*run)(void);
};

static void wait(void) { cuCtxSynchronize(); }
static void flush(void) { cuStreamSynchronize(0); }
const struct Backend backends[] = {{wait}, {flush}};

void dispatch(CUcontext context, const struct Backend *backend) {
  cuCtxPushCurrent(context);
  cuCtxSynchronize();
  backend->run();
}

int nested(CUcontext a, CUcontext b, CUcontext c, int skip) {
  cuCtxPushCurrent(a);
  cuCtxPushCurrent(b);
  cuCtxPushCurrent(c);
  cuCtxSynchronize();
  cuCtxPopCurrent(0);
  cuCtxPopCurrent(0);
  if (skip)
    return 1;
  cuCtxPopCurrent(0);
  return 0;
}
