// RUN: %check_cudactx %s
#include <any>
#include <cuda.h>

struct Holder {
  CUcontext ctx;
};

void keep(const std::any &);

void scalar() {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  std::any box = ctx;
  cuCtxDestroy(ctx);
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-use-after-destroy]
  cuCtxSetCurrent(std::any_cast<CUcontext>(box));
}

void object() {
  Holder holder;
  cuDevicePrimaryCtxRetain(&holder.ctx, 0);
  std::any box;
  box = holder;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-destroy-unowned]
  cuCtxDestroy(std::any_cast<Holder &>(box).ctx);
}

void emptied(std::any &box) {
  CUcontext ctx;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-context-leak]
  cuCtxCreate(&ctx, nullptr, 0, 0);
  cuCtxPopCurrent(nullptr);
  box = ctx;
  box.reset();
}

void handed_on() {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  cuCtxPopCurrent(nullptr);
  keep(ctx);
}

void through_a_pointer() {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  std::any box = ctx;
  if (CUcontext *held = std::any_cast<CUcontext>(&box))
    cuCtxDestroy(*held);
}
