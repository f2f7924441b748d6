// RUN: %check_cudactx %s
#include <cuda.h>
#include <utility>

bool step();

template <typename T> void twice_instantiated(CUcontext ctx) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-push-pop]
  cuCtxPushCurrent(ctx);
  if (step())
    return;
  cuCtxPopCurrent(nullptr);
}
template void twice_instantiated<int>(CUcontext);
template void twice_instantiated<float>(CUcontext);

template <bool Push> void by_flag(CUcontext ctx) {
  if constexpr (Push)
    cuCtxPushCurrent(ctx);
  step();
  if (Push)
    cuCtxPopCurrent(nullptr);
}
template void by_flag<true>(CUcontext);
template void by_flag<false>(CUcontext);

template <typename F, typename... Args> bool call(F f, Args &&...args) {
  return f(std::forward<Args>(args)...) == CUDA_SUCCESS;
}

void forwarded(CUcontext ctx) {
  if (!call(cuCtxPushCurrent, ctx))
    return;
  step();
  call(cuCtxPopCurrent, nullptr);
}

template <typename T, CUresult (*End)(T)> struct Handle {
  T value{};
  ~Handle() {
    if (value)
      End(value);
  }
};

void owned(CUdevice device) {
  Handle<CUcontext, cuCtxDestroy> ctx;
  cuCtxCreate(&ctx.value, nullptr, 0, device);
  step();
}
