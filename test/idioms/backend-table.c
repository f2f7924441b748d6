// A filter's hooks are reached only through its exported table.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

struct filter {
  void *priv;
};
struct filter_ops {
  size_t priv_size;
  int (*open)(struct filter *, int gpu);
  int (*process)(struct filter *, CUdeviceptr frame, size_t bytes);
  void (*close)(struct filter *);
};
struct fade {
  CUdevice device;
  CUcontext ctx;
};

static int fade_open(struct filter *f, int gpu) {
  struct fade *s = f->priv;
  if (cuDeviceGet(&s->device, gpu))
    return -1;
  return cuDevicePrimaryCtxRetain(&s->ctx, s->device) ? -1 : 0;
}

static int fade_process(struct filter *f, CUdeviceptr frame, size_t bytes) {
  struct fade *s = f->priv;
  cuCtxPushCurrent(s->ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 's->ctx' pushed here is still on the stack when 'fade_process' returns, if 'cuMemsetD8' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+4]]:21: note: assuming 'cuMemsetD8' fails
  // CHECK-NEXT: :[[@LINE+5]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+5]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+6]]:3: note: on other paths it is popped here
  CUresult result = cuMemsetD8(frame, 16, bytes);
#ifndef CORRECT
  if (result)
    return -1;
#endif
  cuCtxPopCurrent(NULL);
  return result ? -1 : 0;
}

static void fade_close(struct filter *f) {
  struct fade *s = f->priv;
  if (s->ctx)
    cuDevicePrimaryCtxRelease(s->device);
  s->ctx = NULL;
}

const struct filter_ops fade_ops = {.priv_size = sizeof(struct fade),
                                    .open = fade_open,
                                    .process = fade_process,
                                    .close = fade_close};
