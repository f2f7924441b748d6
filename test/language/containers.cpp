// RUN: %check_cudactx %s
#include <array>
#include <cuda.h>
#include <map>
#include <memory>
#include <string>
#include <vector>

bool step();

static CUcontext create(int device) {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, device);
  cuCtxPopCurrent(nullptr);
  return ctx;
}

void appended(int count) {
  std::vector<CUcontext> all;
  for (int i = 0; i < count; ++i)
    all.push_back(create(i));
  for (CUcontext ctx : all)
    cuCtxDestroy(ctx);
}

void indexed(int count) {
  std::vector<CUcontext> all(count);
  for (int i = 0; i < count; ++i)
    all[i] = create(i);
  for (auto it = all.begin(); it != all.end(); ++it)
    cuCtxDestroy(*it);
}

void keyed(const std::string &name) {
  std::map<int, CUcontext> by_device;
  std::map<std::string, CUcontext> by_name;
  by_device[0] = create(0);
  by_name[name] = create(1);
  for (auto &[device, ctx] : by_device)
    cuCtxDestroy(ctx);
  cuCtxDestroy(by_name[name]);
}

void fixed_size() {
  std::array<CUcontext, 2> both = {create(0), create(1)};
  for (CUcontext ctx : both)
    cuCtxDestroy(ctx);
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-use-after-destroy]
  cuCtxSetCurrent(both[1]);
}

void early_exit(const std::vector<CUcontext> &all) {
  for (CUcontext ctx : all) {
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
    cuCtxPushCurrent(ctx);
    if (step())
      return;
    cuCtxPopCurrent(nullptr);
  }
}

struct Reference {
  CUcontext ctx;
  int device;
  explicit Reference(int device) : device(device) {
    cuDevicePrimaryCtxRetain(&ctx, device);
  }
  Reference(const Reference &) = delete;
  ~Reference() { cuDevicePrimaryCtxRelease(device); }
};

void owners(int count) {
  std::vector<std::unique_ptr<Reference>> all(1);
  all[0] = std::make_unique<Reference>(0);
  for (int i = 1; i < count; ++i)
    all.emplace_back(new Reference(i));
  std::map<int, Reference> by_device;
  by_device.try_emplace(0, 0);
}
