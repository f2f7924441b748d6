// An object that never releases what its constructor retained.
//
// RUN: %check_cudactx %s

#include <cuda.h>

bool supported(CUdevice dev);

class NoDestructor {
public:
  explicit NoDestructor(CUdevice dev) {
    cuDevicePrimaryCtxRetain(&ctx, dev);
    // CHECK: :[[@LINE-1]]:5: warning: primary context 'ctx' retained here is not released after the 'NoDestructor' is destroyed [cudactx-retain-release]
  }

private:
  CUcontext ctx;
};

class Throws {
public:
  explicit Throws(CUdevice dev) : dev(dev) {
    cuDevicePrimaryCtxRetain(&ctx, dev);
    // CHECK: :[[@LINE-1]]:5: warning: primary context 'ctx' retained here is not released when 'Throws::Throws' throws [cudactx-retain-release]
    // CHECK-NEXT: :[[@LINE+2]]:7: note: an exception leaves here before the object is complete, so no destructor runs
    if (!supported(dev))
      throw 1;
  }
  Throws(const Throws &) = delete;
  ~Throws() { cuDevicePrimaryCtxRelease(dev); }

private:
  CUdevice dev;
  CUcontext ctx;
};

class ReturnsBeforeRetaining {
public:
  explicit ReturnsBeforeRetaining(CUdevice dev) : dev(dev) {
    if (!supported(dev))
      return;
    cuDevicePrimaryCtxRetain(&ctx, dev);
  }
  ReturnsBeforeRetaining(const ReturnsBeforeRetaining &) = delete;
  ~ReturnsBeforeRetaining() {
    cuDevicePrimaryCtxRelease(dev);
    // CHECK: :[[@LINE-1]]:5: warning: the primary context of device 'dev' is released here on a path that has not retained it; that fails, or takes another holder's reference [cudactx-retain-release]
    // CHECK-NEXT: :[[@LINE-9]]:12: note: 'ReturnsBeforeRetaining::ReturnsBeforeRetaining' can finish without a retain
    // CHECK-NEXT: :[[@LINE-7]]:5: note: on other paths it is retained here
  }

private:
  CUdevice dev;
  CUcontext ctx = nullptr;
};

class ReturnsBeforeItIsReady {
public:
  explicit ReturnsBeforeItIsReady(CUdevice dev) : dev(dev) {
    cuDevicePrimaryCtxRetain(&ctx, dev);
    // CHECK: :[[@LINE-1]]:5: warning: primary context 'ctx' retained here is not released after the 'ReturnsBeforeItIsReady' is destroyed [cudactx-retain-release]
    // CHECK-NEXT: :[[@LINE+8]]:7: note: on other paths it is released here
    if (!supported(dev))
      return;
    ready = true;
  }
  ReturnsBeforeItIsReady(const ReturnsBeforeItIsReady &) = delete;
  ~ReturnsBeforeItIsReady() {
    if (ready)
      cuDevicePrimaryCtxRelease(dev);
  }

private:
  CUdevice dev;
  CUcontext ctx = nullptr;
  bool ready = false;
};
