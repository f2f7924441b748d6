// The other threads of a parallel region start with no context.
//
// RUN: %check_cudactx %s -- -fopenmp
// RUN: %check_cudactx %s --check-prefix=SILENT
// RUN: %check_cudactx %s --check-prefix=SILENT -- -fopenmp -DEACH_SETS
// RUN: %check_cudactx %s --check-prefix=SILENT -- -fopenmp -DEARLIER_REGION
// RUN: %check_cudactx %s --check-prefix=SILENT -- -fopenmp -DMASTER
// RUN: %check_cudactx %s --check-prefix=SILENT -- -fopenmp -DTHREAD_ZERO
// RUN: %check_cudactx %s --check-prefix=SILENT -- -fopenmp -DCLAUSE='num_threads(1)'
// RUN: %check_cudactx %s --check-prefix=SILENT -- -fopenmp -DCLAUSE='if(count > 8)'
#include <cuda.h>

extern "C" int omp_get_thread_num();

#ifndef CLAUSE
#define CLAUSE
#endif

void clear_tiles(CUcontext ctx, const CUdeviceptr *tiles, int count) {
  cuCtxPushCurrent(ctx);
#ifdef EARLIER_REGION
#pragma omp parallel
  cuCtxSetCurrent(ctx);
#endif
#pragma omp parallel CLAUSE
  {
#if defined EACH_SETS
    cuCtxSetCurrent(ctx);
#elif defined MASTER
#pragma omp master
#elif defined THREAD_ZERO
    if (omp_get_thread_num() == 0)
#else
#pragma omp for
#endif
    for (int i = 0; i < count; ++i)
      cuMemsetD8(tiles[i], 0, 64);
      // CHECK: :[[@LINE-1]]:7: warning: 'cuMemsetD8' fails here, as no context is current on a new thread [cudactx-no-current-context]
      // CHECK-NEXT: :[[@LINE-14]]:1: note: through this call to the parallel region
  }
  cuCtxPopCurrent(nullptr);
}
