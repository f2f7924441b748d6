// ATen's calls are runtime work if their name or their arguments say CUDA.
//
// RUN: %check_cudactx %s

#include <cuda.h>

namespace c10 {
enum class DeviceType { CPU, CUDA };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;
struct Device {
  Device(DeviceType type, int index = -1);
};
struct TensorOptions {
  TensorOptions();
  TensorOptions(DeviceType type);
  TensorOptions device(Device where) const;
  TensorOptions requires_grad(bool wanted) const;
};
} // namespace c10

namespace at {
using namespace c10;
struct Tensor {
  Tensor to(Device where) const;
  Tensor cuda() const { return redispatch(1); }
  Tensor redispatch(int key) const;
};
Tensor ones(int size, TensorOptions options);
} // namespace at

#define UNDER_CREATED(work)                                                    \
  CUcontext ctx;                                                               \
  cuCtxCreate(&ctx, nullptr, 0, 0);                                            \
  work;                                                                        \
  cuCtxDestroy(ctx)

// The body only hands the work on.
void inlined(at::Tensor &t) { UNDER_CREATED(t.cuda()); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} is used by ATen;

void moved(at::Tensor &t) { UNDER_CREATED(t.to(at::kCUDA)); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} is used by ATen;

void made() {
  const auto options = at::TensorOptions().device({at::kCUDA, 0}).requires_grad(false);
  UNDER_CREATED(at::ones(4, options));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} is used by ATen;
}

void onHost(at::Tensor &t) { UNDER_CREATED(t.to(at::kCPU)); }
void given(at::Tensor &t, const at::Device where = at::kCUDA) { UNDER_CREATED(t.to(where)); }
void chosen(at::Tensor &t, bool fast) { UNDER_CREATED(t.to(fast ? at::kCUDA : at::kCPU)); }
void overruled() { UNDER_CREATED(at::ones(4, at::TensorOptions(at::kCUDA).device(at::kCPU))); }
