// Where only an expression will do, a helper makes the calls.
// RUN: %check_fix %s
#include "Inputs/work.h"

/* The helper goes above this comment. */
int condition(CUdevice dev) {
  CUcontext ctx;
  if (cuInit(0) || cuCtxCreate(&ctx, NULL, CU_CTX_SCHED_YIELD, dev))
    return -1;
  WORK();
  return cuCtxDestroy(ctx);
}

// FIXED:      static CUresult retain_primary(CUcontext *context, unsigned int flags, CUdevice device) {
// FIXED-NEXT:   CUresult status = cuDevicePrimaryCtxSetFlags(device, flags);
// FIXED-NEXT:   if (status == CUDA_SUCCESS)
// FIXED-NEXT:     status = cuDevicePrimaryCtxRetain(context, device);
// FIXED-NEXT:   if (status == CUDA_SUCCESS) {
// FIXED-NEXT:     status = cuCtxPushCurrent(*context);
// FIXED-NEXT:     if (status != CUDA_SUCCESS) {
// FIXED-NEXT:       cuDevicePrimaryCtxRelease(device);
// FIXED-NEXT:       *context = NULL;
// FIXED-NEXT:     }
// FIXED-NEXT:   }
// FIXED-NEXT:   return status;
// FIXED-NEXT: }
// FIXED:      static CUresult release_primary(CUcontext context, CUdevice device) {
// FIXED-NEXT:   CUresult status;
// FIXED-NEXT:   if (!context)
// FIXED-NEXT:     return CUDA_ERROR_INVALID_VALUE;
// FIXED-NEXT:   status = cuCtxPopCurrent(NULL);
// FIXED-NEXT:   if (status != CUDA_SUCCESS)
// FIXED-NEXT:     return status;
// FIXED-NEXT:   return cuDevicePrimaryCtxRelease(device);
// FIXED-NEXT: }
// FIXED:        if (cuInit(0) || retain_primary(&ctx, CU_CTX_SCHED_YIELD, dev))
// FIXED:        return release_primary(ctx, dev);

#define TRY(call) do { if (call) return -1; } while (0)

int leaving_macro(CUdevice dev) {
  CUcontext ctx;
  TRY(cuCtxCreate(&ctx, NULL, 0, dev));
  WORK();
  TRY(cuCtxDestroy(ctx));
  return 0;
}

// FIXED:      static CUresult retain_primary_2(CUcontext *context, CUdevice device) {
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
// FIXED:        TRY(retain_primary_2(&ctx, dev));
// FIXED:        TRY(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   TRY(cuDevicePrimaryCtxRelease(dev));

#define NOTE(call) last = (call)

int assigning_macro(CUdevice dev) {
  CUcontext ctx;
  CUresult last;
  NOTE(cuCtxCreate(&ctx, NULL, 0, dev));
  if (last)
    return 1;
  WORK();
  cuCtxDestroy(ctx);
  return 0;
}

// FIXED:      static CUresult retain_primary_3(CUcontext *context, CUdevice device) {
// FIXED:        NOTE(retain_primary_3(&ctx, dev));
// FIXED:        cuCtxPopCurrent(NULL);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease(dev);

int next_device(void);

void side_effects(void) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, NULL, 0, next_device()));
  WORK();
  MUST(cuCtxDestroy(ctx));
}

// FIXED:      static CUresult retain_primary_4(CUcontext *context, CUdevice device) {
// FIXED:        CUdevice ctx_device;
// FIXED-NEXT:   MUST(retain_primary_4(&ctx, ctx_device = next_device()));
// FIXED:        MUST(cuCtxPopCurrent(NULL));
// FIXED-NEXT:   MUST(cuDevicePrimaryCtxRelease(ctx_device));

void success_branch(CUdevice dev) {
  CUcontext ctx;
  if (cuCtxCreate(&ctx, NULL, 0, dev) == CUDA_SUCCESS) {
    WORK();
    if (cuCtxDestroy(ctx) != CUDA_SUCCESS)
      puts("no matter");
  }
}

// FIXED:      static CUresult retain_primary_5(CUcontext *context, CUdevice device) {
// FIXED:      static CUresult release_primary_2(CUcontext context, CUdevice device) {
// FIXED:        if (retain_primary_5(&ctx, dev) == CUDA_SUCCESS) {
// FIXED:          if (release_primary_2(ctx, dev) != CUDA_SUCCESS)
