// An exit inside a macro, or one of many, jumps to a label that has the call.
// RUN: %check_fix %s
#include "Inputs/work.h"

#define TRY(call) if (call) return -1
#define TRY_OR_GOTO(call, label) if (call) goto label

int in_macro(CUcontext ctx) {
  TRY(cuCtxPushCurrent(ctx));
  TRY(cuCtxSynchronize());
  return cuCtxPopCurrent(NULL);
}

// FIXED:      #define TRY_OR_GOTO_2(label, call) if (call) do { result = -1; goto label; } while (0)
// FIXED:        int result;
// FIXED:        TRY_OR_GOTO_2(cleanup, cuCtxSynchronize());
// FIXED:      cleanup:
// FIXED-NEXT:   cuCtxPopCurrent(NULL);
// FIXED-NEXT:   return result;

int many(CUcontext ctx, CUdeviceptr block) {
  int rc;
  MUST(cuCtxPushCurrent(ctx));
  if ((rc = cuMemsetD8(block, 1, 64)))
    return rc;
  if ((rc = cuMemsetD8(block, 2, 64)))
    return rc;
  if ((rc = cuMemsetD8(block, 3, 64)))
    return rc;
  if ((rc = cuMemsetD8(block, 4, 64)))
    return rc;
  if ((rc = cuMemsetD8(block, 5, 64)))
    return rc;
  cuCtxPopCurrent(NULL);
  return 0;
}

// FIXED:          goto cleanup;
// FIXED:          goto cleanup;
// FIXED:          goto cleanup;
// FIXED:          goto cleanup;
// FIXED:          goto cleanup;
// FIXED:      cleanup:
// FIXED-NEXT:   cuCtxPopCurrent(NULL);
// FIXED-NEXT:   return rc;

#define CHECKED(call) do { if ((rc = (call))) goto done; } while (0)

int jumps_past(CUcontext ctx, CUdeviceptr block) {
  int rc;
  MUST(cuCtxPushCurrent(ctx));
  CHECKED(cuMemsetD8(block, 0, 64));
  cuCtxPopCurrent(NULL);
done:
  return rc;
}

// FIXED:      done:
// FIXED-NEXT:   cuCtxPopCurrent(NULL);
// FIXED-NEXT:   return rc;

int label_does_work(CUcontext ctx, CUdeviceptr block) {
  MUST(cuCtxPushCurrent(ctx));
  if (cuMemsetD8(block, 0, 64))
    goto failed;
  cuCtxPopCurrent(NULL);
  return 0;
failed:
  cuCtxSynchronize();
  return -1;
}

// FIXED:      failed:
// FIXED-NEXT:   cuCtxSynchronize();
// FIXED-NEXT:   cuCtxPopCurrent(NULL);
