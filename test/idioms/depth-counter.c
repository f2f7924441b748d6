// A recursive lock pushes at the outermost level only.
//
// RUN: %check_cudactx %s

#include <cuda.h>

struct gpu {
  CUcontext ctx;
  unsigned nesting;
};

static void gpu_lock(struct gpu *gpu) {
  if (gpu->nesting++ == 0)
    cuCtxPushCurrent(gpu->ctx);
}

static void gpu_unlock(struct gpu *gpu) {
  if (--gpu->nesting == 0)
    cuCtxPopCurrent(NULL);
}

void gpu_wait(struct gpu *gpu) {
  gpu_lock(gpu);
  cuCtxSynchronize();
  gpu_unlock(gpu);
}

int gpu_read(struct gpu *gpu, void *to, CUdeviceptr from, size_t bytes) {
  gpu_lock(gpu);
  gpu_wait(gpu);
  CUresult result = cuMemcpyDtoH(to, from, bytes);
  gpu_unlock(gpu);
  return result ? -1 : 0;
}

int gpu_write(struct gpu *gpu, CUdeviceptr to, void *from, size_t bytes) {
  gpu_lock(gpu);
  // CHECK: :[[@LINE-1]]:3: warning: context 'gpu->ctx' pushed here is still on the stack when 'gpu_write' returns, if 'cuMemcpyHtoD' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE-25]]:5: note: 'cuCtxPushCurrent' is called here
  // CHECK-NEXT: :[[@LINE+3]]:7: note: assuming 'cuMemcpyHtoD' fails
  // CHECK-NEXT: :[[@LINE+3]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+3]]:3: note: on other paths it is popped here
  if (cuMemcpyHtoD(to, from, bytes))
    return -1;
  gpu_unlock(gpu);
  return 0;
}
