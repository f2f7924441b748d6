// cufftw.h gives FFTW's names to cuFFT.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DREAL_FFTW

#include <cuda.h>
#ifdef REAL_FFTW
typedef struct fftw_plan_s *fftw_plan;
void fftw_execute(fftw_plan plan);
#else
#include <cufftw.h>
#endif

void transform(fftw_plan plan) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here is used by cuFFTW; {{.*}} [cudactx-runtime-mixing]
  fftw_execute(plan);
  cuCtxDestroy(ctx);
}
