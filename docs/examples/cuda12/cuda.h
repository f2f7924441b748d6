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

// Only a driver for CUDA 12.5 or later defines it.
#ifdef __cplusplus
extern "C"
#endif
    CUresult cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *params,
                            unsigned int flags, CUdevice device);
#endif
#undef cuCtxCreate
#define cuCtxCreate cuCtxCreate_v4
#endif

#endif
