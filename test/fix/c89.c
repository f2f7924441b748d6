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
