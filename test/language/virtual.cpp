// RUN: %check_cudactx %s
#include <cuda.h>
#include <memory>

bool step();

struct Device {
  virtual ~Device() = default;
  virtual void enter() = 0;
  virtual void leave() = 0;
};

struct Cpu : Device {
  void enter() override {}
  void leave() override {}
};

struct Gpu : Device {
  CUcontext ctx;
  Gpu() { cuDevicePrimaryCtxRetain(&ctx, 0); }
  Gpu(const Gpu &) = delete;
  ~Gpu() override { cuDevicePrimaryCtxRelease(0); }
  void enter() override { cuCtxPushCurrent(ctx); }
  void leave() override { cuCtxPopCurrent(nullptr); }
};

void balanced(Device &device) {
  device.enter();
  step();
  device.leave();
}

void leaves_early(Device &device) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  device.enter();
  if (step())
    return;
  device.leave();
}

void known_to_be_the_cpu() {
  Cpu cpu;
  Device &device = cpu;
  device.enter();
  if (step())
    return;
  device.leave();
}

void deleted_through_the_base() {
  std::unique_ptr<Device> device = std::make_unique<Gpu>();
  balanced(*device);
}
