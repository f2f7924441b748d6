// A statement that checks the call is repeated for each new call.
// RUN: %check_fix %s
#include "Inputs/work.h"

void bare(CUdevice dev) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, dev);
  WORK();
  cuCtxDestroy(ctx);
}

void in_macro(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, NULL, 0, dev)); /* a comment stays */
  WORK();
  MUST(cuCtxDestroy(ctx));
}

static void check(CUresult status, const char *what) {
  if (status != CUDA_SUCCESS) {
    fprintf(stderr, "%s failed\n", what);
    abort();
  }
}

void in_function(CUdevice dev) {
  CUcontext ctx;
  check(cuCtxCreate(&ctx, NULL, 0, dev),
        "cuCtxCreate");
  WORK();
  check(cuCtxDestroy(ctx), "cuCtxDestroy");
}

void tested(CUdevice dev) {
  CUcontext ctx;
  if (cuCtxCreate(&ctx, NULL, 0, dev) != CUDA_SUCCESS)
    exit(1);
  WORK();
  if (cuCtxDestroy(ctx))
    exit(2);
}

void one_line(void) { CUcontext c; MUST(cuCtxCreate(&c, NULL, 0, 0)); WORK(); cuCtxDestroy(c); }

#define LOG(call) do { if (call) puts(#call); } while (0)

void only_logged(CUdevice dev) {
  CUcontext ctx = NULL;
  LOG(cuCtxCreate(&ctx, NULL, 0, dev));
  WORK();
  LOG(cuCtxDestroy(ctx));
}
