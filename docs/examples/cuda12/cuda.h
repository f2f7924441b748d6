// The examples and the tests call cuCtxCreate as CUDA 13 declares it. To use
// them with CUDA 12, name this folder first with -isystem.

#ifndef CUDACTX_EXAMPLES_CUDA12_CUDA_H
#define CUDACTX_EXAMPLES_CUDA12_CUDA_H

#include_next <cuda.h>

#if CUDA_VERSION < 13000
#if CUDA_VERSION < 12050
typedef struct CUctxCreateParams_st {
  CUexecAffinityParam *execAffinityParams;
  int numExecAffinityParams;
  void *cigParams;
} CUctxCreateParams;

static inline CUresult cuCtxCreate_v4(CUcontext *context,
                                      CUctxCreateParams *params,
                                      unsigned int flags, CUdevice device) {
  return params ? CUDA_ERROR_NOT_SUPPORTED
                : cuCtxCreate_v2(context, flags, device);
}
#endif
#undef cuCtxCreate
#define cuCtxCreate cuCtxCreate_v4
#endif

#endif
