// The destructor of a private implementation must release what it holds.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>
#include <memory>

class Resampler {
public:
  explicit Resampler(int gpu);
  ~Resampler();

private:
  struct Impl;
  std::unique_ptr<Impl> d;
};

struct Resampler::Impl {
  CUdevice device{};
  CUcontext context{};
  CUstream stream{};

  explicit Impl(int gpu) {
    cuDeviceGet(&device, gpu);
    cuDevicePrimaryCtxRetain(&context, device);
    // CHECK: :[[@LINE-1]]:5: warning: primary context 'context' retained here is not released after the 'Impl' is destroyed [cudactx-retain-release]
    // CHECK-NEXT: :[[@LINE+5]]:3: note: 'Impl::~Impl' leaves it behind
    cuCtxPushCurrent(context);
    cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING);
    cuCtxPopCurrent(nullptr);
  }
  ~Impl() { tearDown(); }
  void tearDown() {
    cuStreamDestroy(stream);
#ifdef CORRECT
    cuDevicePrimaryCtxRelease(device);
#endif
  }
};

Resampler::Resampler(int gpu) : d(std::make_unique<Impl>(gpu)) {}
Resampler::~Resampler() = default;
