// A result that goes to a variable carries the first failure.
// RUN: %check_fix %s
#include "Inputs/work.h"

CUresult assigned(CUdevice dev) {
  CUcontext ctx;
  CUresult rc;
  rc = cuCtxCreate(&ctx, NULL, 0, dev);
  if (rc != CUDA_SUCCESS)
    return rc;
  WORK();
  rc = cuCtxDestroy(ctx);
  return rc;
}

int declared(CUdevice dev) {
  CUcontext ctx = NULL;
  CUresult rc = cuCtxCreate(&ctx, NULL, CU_CTX_SCHED_SPIN, dev);
  if (rc)
    goto out;
  WORK();
out:
  cuCtxDestroy(ctx);
  return rc;
}

void checked_later(CUdevice dev) {
  CUcontext ctx;
  int rc;
  rc = cuCtxCreate(&ctx, NULL, 0, dev);
  MUST(rc);
  WORK();
  cuCtxDestroy(ctx);
}

void only_logged(CUdevice dev) {
  CUcontext ctx = NULL;
  CUresult rc = cuCtxCreate(&ctx, NULL, 0, dev);
  printf("status %d\n", rc);
  WORK();
  cuCtxDestroy(ctx);
}
