// Handles that this code made, or whose origin it cannot know.
//
// REQUIRES: green-contexts
// RUN: %check_cudactx %s

#include <cuda.h>

CUcontext lookup(int id);

void parameter(CUcontext ctx) { cuCtxDestroy(ctx); }

void from_elsewhere(void) { cuCtxDestroy(lookup(1)); }

void own_context_asked_back(void) {
  CUcontext made, current;
  cuCtxCreate(&made, NULL, 0, 0);
  cuCtxGetCurrent(&current);
  cuCtxDestroy(current);
}

void own_context_popped(void) {
  CUcontext made, popped;
  cuCtxCreate(&made, NULL, 0, 0);
  cuCtxPopCurrent(&popped);
  cuCtxDestroy(popped);
}

void behind_a_flag(void) {
  CUcontext ctx;
  cuCtxGetCurrent(&ctx);
  int own = ctx == NULL;
  if (own)
    cuCtxCreate(&ctx, NULL, 0, 0);
  cuCtxSynchronize();
  if (own)
    cuCtxDestroy(ctx);
}

void green(CUdevResourceDesc resources) {
  CUgreenCtx part;
  CUcontext ctx;
  cuGreenCtxCreate(&part, resources, 0, CU_GREEN_CTX_DEFAULT_STREAM);
  cuCtxFromGreenCtx(&ctx, part);
  cuCtxPushCurrent(ctx);
  cuCtxSynchronize();
  cuCtxPopCurrent(NULL);
  cuGreenCtxDestroy(part);
}

void attach_and_detach(void) {
  CUcontext ctx;
  cuCtxAttach(&ctx, 0);
  cuCtxDetach(ctx);
}
