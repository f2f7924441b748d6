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

// FIXED:      static CUresult retain_primary(CUcontext *context, CUdevice device) {
// FIXED-NEXT:   CUresult status = cuDevicePrimaryCtxRetain(context, device);
// FIXED-NEXT:   if (status == CUDA_SUCCESS) {
// FIXED-NEXT:     status = cuCtxPushCurrent(*context);
// FIXED-NEXT:     if (status != CUDA_SUCCESS) {
// FIXED-NEXT:       cuDevicePrimaryCtxRelease(device);
// FIXED-NEXT:       *context = NULL;
// FIXED-NEXT:     }
// FIXED-NEXT:   }
// FIXED-NEXT:   return status;
// FIXED-NEXT: }
// FIXED:        CUdevice ctx_device;
// FIXED-NEXT:   CUresult rc = retain_primary(&ctx, ctx_device = dev + 1);
// FIXED:        if (ctx) {
// FIXED-NEXT:     cuCtxPopCurrent(NULL);
// FIXED-NEXT:     cuDevicePrimaryCtxRelease(ctx_device);
// FIXED-NEXT:   }
