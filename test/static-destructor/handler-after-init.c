// A handler registered after cuInit runs before the driver's own.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"

static CUcontext ctx;

static void close_context(void) { MUST(cuCtxDestroy(ctx)); }

int main(void) {
  MUST(cuInit(0));
  MUST(cuCtxCreate(&ctx, NULL, 0, 0));
  atexit(close_context);
}
