// What cufftDestroy does to a created context depends on the release, which the
// header tells.
//
// RUN: %check_cudactx %s --check-prefixes=OLD,CUDA11 -- -I%S/Inputs/cuda-11.8
// RUN: %check_cudactx %s --check-prefixes=OLD,CUDA12 -- -I%S/Inputs/cuda-12.2
// RUN: %check_cudactx %s --check-prefix=NEW -- -I%S/Inputs/cuda-12.3
// RUN: %check_cudactx %s %if cufft-swaps %{ --check-prefix=OLD %} %else %{ --check-prefix=NEW %}
// RUN: %check_fix %s -- -I%S/Inputs/cuda-12.2

// DEFINE: %{hazards} = --config="{CheckOptions: {cudactx.OnlyHazards: true}}"
// RUN: %check_cudactx %s %{hazards} --check-prefix=OLD -- -I%S/Inputs/cuda-12.2
// RUN: %check_cudactx %s %{hazards} --check-prefix=SILENT -- -I%S/Inputs/cuda-12.3

#include <cuda.h>
#include <cufft.h>

int main(void) {
  CUcontext ctx;
  CUdeviceptr block;
  cufftHandle plan;
  cuInit(0);
  cuCtxCreate(&ctx, NULL, 0, 0);
  // OLD: :[[@LINE-1]]:3: warning: context 'ctx' created here stops being current when a plan is destroyed, as the cuFFT of CUDA
  // CUDA11-SAME: 11.8 swaps it for the primary context [cudactx-runtime-mixing]
  // CUDA12-SAME: 12.0 to 12.2 swaps it for the primary context [cudactx-runtime-mixing]
  // NEW: :[[@LINE-4]]:3: warning: context 'ctx' created here is used by cuFFT; that works today, but in CUDA 11.8 to 12.2 destroying a plan swaps it for the primary context, which is the one to retain [cudactx-runtime-mixing]
  // FIXED: cuDevicePrimaryCtxRetain(&ctx, 0);
  cufftCreate(&plan);
  // NEW-NEXT: :[[@LINE-1]]:3: note: 'cufftCreate' runs in the created context
  cufftDestroy(plan);
  // OLD-NEXT: :[[@LINE-1]]:3: note: 'cufftDestroy' replaces it with the primary context
  // NEW-NEXT: :[[@LINE-2]]:3: note: 'cufftDestroy' runs in the created context
  cuMemAlloc(&block, 64);
  // CUDA11-NEXT: :[[@LINE-1]]:3: note: 'cuMemAlloc' then fails with "context is destroyed", unless something holds the primary context
  // CUDA12-NEXT: :[[@LINE-2]]:3: note: 'cuMemAlloc' then runs in the primary context
  cuMemsetD8(block, 0, 64);
  cuMemFree(block);
  cuCtxDestroy(ctx);
}
