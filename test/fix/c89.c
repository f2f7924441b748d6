/* In C89, no declaration may follow a statement, and comments are like this. */
/* RUN: %check_fix %s -- -std=gnu89 -Werror=declaration-after-statement
 */
#include "Inputs/work.h"

int old_style(CUdevice dev) {
  CUcontext ctx;
  CUresult rc = cuCtxCreate(&ctx, NULL, 0, dev + 1);
  int result;
  if (rc)
    return 1;
  result = WORK();
  cuCtxDestroy(ctx);
  return result;
}

// FIXED:      /* Retains the primary context, in place of a create. */
// FIXED-NEXT: static CUresult retain_primary(CUcontext *context, CUdevice device) {
// FIXED-NEXT:   CUresult status = cuDevicePrimaryCtxRetain(context, device);
// FIXED-NEXT:   if (status == CUDA_SUCCESS)
// FIXED-NEXT:     cuCtxPushCurrent(*context);
// FIXED-NEXT:   return status;
// FIXED-NEXT: }
// FIXED:        CUresult rc = retain_primary(&ctx, dev + 1);
// FIXED:        cuCtxPopCurrent(NULL);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(dev + 1);
