// The 3- and 5-argument forms, in a program that declares the driver itself.
// RUN: %check_fix %s
typedef int CUresult;
typedef int CUdevice;
typedef struct CUctx_st *CUcontext;
CUresult cuCtxCreate_v2(CUcontext *, unsigned, CUdevice);
CUresult cuCtxCreate_v3(CUcontext *, void *, int, unsigned, CUdevice);
CUresult cuCtxDestroy_v2(CUcontext);
CUresult cuCtxPushCurrent_v2(CUcontext);
CUresult cuCtxPopCurrent_v2(CUcontext *);
CUresult cuDevicePrimaryCtxRetain(CUcontext *, CUdevice);
CUresult cuDevicePrimaryCtxRelease_v2(CUdevice);
CUresult cuDevicePrimaryCtxSetFlags_v2(CUdevice, unsigned);
int cudaDeviceSynchronize(void);

void three(CUdevice dev, unsigned flags) {
  CUcontext ctx;
  cuCtxCreate_v2(&ctx, flags, dev);
  cudaDeviceSynchronize();
  cuCtxDestroy_v2(ctx);
}

// FIXED:        cuDevicePrimaryCtxSetFlags_v2(dev, flags & ~0x08u);
// FIXED-NEXT:   cuDevicePrimaryCtxRetain(&ctx, dev);
// FIXED-NEXT:   cuCtxPushCurrent_v2(ctx);
// FIXED:        cuCtxPopCurrent_v2(0);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease_v2(dev);

int five(CUdevice dev) {
  CUcontext ctx;
  if (cuCtxCreate_v3(&ctx, 0, 0, 0, dev))
    return 1;
  cudaDeviceSynchronize();
  cuCtxDestroy_v2(ctx);
  return 0;
}

// FIXED:        if (cuDevicePrimaryCtxRetain(&ctx, dev))
// FIXED:        cuCtxPushCurrent_v2(ctx);
// FIXED:        cuCtxPopCurrent_v2(0);
// FIXED-NEXT:   cuDevicePrimaryCtxRelease_v2(dev);
