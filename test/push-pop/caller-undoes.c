// A push amid other work is fine if the caller pops.
//
// RUN: %check_cudactx %s

#include <cuda.h>

static CUdeviceptr begin_upload(CUcontext ctx) {
  CUdeviceptr block;
  cuCtxPushCurrent(ctx);
  cuMemAlloc(&block, 64);
  return block;
}

static void end_upload(CUdeviceptr block) {
  cuMemFree(block);
  cuCtxPopCurrent(NULL);
}

void upload(CUcontext ctx, const void *data) {
  CUdeviceptr block = begin_upload(ctx);
  cuMemcpyHtoD(block, data, 64);
  end_upload(block);
}
