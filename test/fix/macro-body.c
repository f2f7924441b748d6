// A destroy in the body of a macro changes there, for all uses of the macro.
// RUN: %check_unsafe_fix %s
#include "Inputs/work.h"

#define FINISH(context, status)                                                \
  free(buffer);                                                                \
  if (context)                                                                 \
    cuCtxDestroy(context);                                                     \
  return status

// FIXED:      #define FINISH(context, status)
// FIXED-NEXT:   free(buffer);
// FIXED-NEXT:   if (context)
// FIXED-NEXT:     release_primary(context);
// FIXED:      static CUresult release_primary(CUcontext context)
// FIXED-NOT:  static CUresult release_primary

int run(CUdevice device, void *buffer) {
  CUcontext ctx = NULL;
  if (cuCtxCreate(&ctx, NULL, 0, device) != CUDA_SUCCESS) {
    FINISH(ctx, 1);
  }
  if (WORK()) {
    FINISH(ctx, 2);
  }
  FINISH(ctx, 0);
}

// FIXED:      if (cuDevicePrimaryCtxRetain(&ctx, device) != CUDA_SUCCESS) {
// FIXED-NEXT:   FINISH(ctx, 1);
// FIXED-NEXT: }
// FIXED-NEXT: cuCtxPushCurrent(ctx);
