// A copy from the device changes a local, even through wrappers.
//
// RUN: %check_cudactx %s

#include <cuda.h>

struct header { int count; };

static int copy(void *to, CUdeviceptr from) { return cuMemcpyDtoH(to, from, 4) ? -1 : 0; }
static int download(CUdeviceptr from, void *to) { return copy(to, from); }

int read_header(CUcontext ctx, CUdeviceptr data) {
  struct header h;
  h.count = 0;
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} [cudactx-push-pop]
  cuCtxPushCurrent(ctx);
  download(data, &h);
  if (h.count > 0)
    return -1;
  cuCtxPopCurrent(NULL);
  return 0;
}

int read_count(CUcontext ctx, CUdeviceptr data) {
  int count = 0;
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} [cudactx-push-pop]
  cuCtxPushCurrent(ctx);
  copy(&count, data);
  if (count > 0)
    return -1;
  cuCtxPopCurrent(NULL);
  return 0;
}
