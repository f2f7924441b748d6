// Any entry may run after the set-up, under the context that it left current.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DPOPPED

#include <cuda.h>
#include <cuda_runtime_api.h>

static CUcontext solver;

int solver_init(CUdevice device) {
  if (cuCtxCreate(&solver, NULL, 0, device))
  // CHECK: :[[@LINE-1]]:7: warning: context 'solver' created here stops being current when the runtime selects a device, and kernels loaded in it then fail to launch [cudactx-runtime-mixing]
  // CHECK-NEXT: :[[@LINE+9]]:3: note: 'cudaSetDevice' replaces it with the primary context
    return -1;
#ifdef POPPED
  cuCtxPopCurrent(NULL);
#endif
  return 0;
}

void solver_zero(int gpu, double *vector, size_t length) {
  cudaSetDevice(gpu);
  cudaMemset(vector, 0, length * sizeof *vector);
}

void solver_finalize(void) { cuCtxDestroy(solver); }
