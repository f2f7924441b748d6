// A class keeps the device in a member, unless it moves the handle by itself.
// RUN: %check_fix %s
#include "Inputs/work.h"

#include <cufft.h>
#include <stdexcept>
#include <utility>

class NewMember {
public:
  explicit NewMember(int ordinal) {
    CUdevice device;
    MUST(cuDeviceGet(&device, ordinal));
    MUST(cuCtxCreate(&context_, nullptr, 0, device));
    MUST(cufftPlan1d(&plan_, 64, CUFFT_C2C, 1));
  }
  NewMember(const NewMember &) = delete;
  ~NewMember() {
    cufftDestroy(plan_);
    cuCtxDestroy(context_);
  }

private:
  CUcontext context_ = nullptr;
  cufftHandle plan_ = 0;
};

// FIXED:          context_device_ = device;
// FIXED-NEXT:     MUST(cuDevicePrimaryCtxRetain(&context_, device));
// FIXED-NEXT:     MUST(cuCtxPushCurrent(context_));
// FIXED:          cuCtxPopCurrent(nullptr);
// FIXED-NEXT:     cuDevicePrimaryCtxRelease(context_device_);
// FIXED:        CUdevice context_device_ = 0;

class DeviceChanges {
public:
  explicit DeviceChanges(CUdevice device) : mDevice(device) {
    MUST(cuCtxCreate(&mContext, nullptr, 0, mDevice));
    WORK();
  }
  DeviceChanges(const DeviceChanges &) = delete;
  ~DeviceChanges() { cuCtxDestroy(mContext); }
  void prefer(CUdevice device) { mDevice = device; }

private:
  CUdevice mDevice;
  CUcontext mContext;
};

// FIXED:          mContextDevice = mDevice;
// FIXED-NEXT:     MUST(cuDevicePrimaryCtxRetain(&mContext, mDevice));
// FIXED-NEXT:     MUST(cuCtxPushCurrent(mContext));
// FIXED:        ~DeviceChanges() { cuCtxPopCurrent(nullptr); cuDevicePrimaryCtxRelease(mContextDevice); }
// FIXED:        CUdevice mContextDevice = 0;

class MovesBoth {
public:
  explicit MovesBoth(CUdevice device) : device(device) {
    MUST(cuCtxCreate(&context, nullptr, 0, this->device));
    WORK();
  }
  MovesBoth(MovesBoth &&other)
      : device(other.device), context(std::exchange(other.context, nullptr)) {}
  ~MovesBoth() { cuCtxDestroy(context); }

private:
  CUdevice device;
  CUcontext context = nullptr;
};

// FIXED:          MUST(cuDevicePrimaryCtxRetain(&context, this->device));
// FIXED-NEXT:     MUST(cuCtxPushCurrent(context));
// FIXED:        ~MovesBoth() { if (context) { cuCtxPopCurrent(nullptr); cuDevicePrimaryCtxRelease(device); } }

class MovesHandle {
public:
  explicit MovesHandle(CUdevice device) {
    MUST(cuCtxCreate(&handle, nullptr, 0, device));
    WORK();
  }
  MovesHandle(MovesHandle &&other) : handle(other.handle) { other.handle = nullptr; }
  ~MovesHandle() {
    if (handle)
      cuCtxDestroy(handle);
  }

private:
  CUcontext handle = nullptr;
};

// FIXED:          MUST(cuDevicePrimaryCtxRetain(&handle, device));
// FIXED-NEXT:     MUST(cuCtxPushCurrent(handle));
// FIXED:          if (handle) {
// FIXED-NEXT:       CUdevice device;
// FIXED-NEXT:       cuCtxGetDevice(&device);
// FIXED-NEXT:       cuCtxPopCurrent(nullptr);
// FIXED-NEXT:       cuDevicePrimaryCtxRelease(device);
// FIXED-NEXT:     }

static void check(CUresult status) {
  if (status != CUDA_SUCCESS)
    throw std::runtime_error("driver");
}

namespace gpu {
// The push is not checked, since to throw there would leak the reference.
template <typename T> class Throws {
public:
  explicit Throws(CUdevice device) : device_(device) {
    check(cuCtxCreate(&context_, nullptr, 0, device_));
    WORK();
  }
  Throws(const Throws &) = delete;
  ~Throws();

private:
  const CUdevice device_;
  CUcontext context_;
};

// FIXED:          check(cuDevicePrimaryCtxRetain(&context_, device_));
// FIXED-NEXT:     cuCtxPushCurrent(context_);

template <typename T> Throws<T>::~Throws() { cuCtxDestroy(context_); }

// FIXED:      template <typename T> Throws<T>::~Throws() { cuCtxPopCurrent(nullptr); cuDevicePrimaryCtxRelease(device_); }
} // namespace gpu

void first() { gpu::Throws<int> one(0); }
void second() { gpu::Throws<float> other(0); }

// That two objects could exist is no reason to withhold the fix.
class Assigns {
public:
  explicit Assigns(CUdevice on) : on(on) {
    MUST(cuCtxCreate(&own, nullptr, 0, on));
    WORK();
  }
  Assigns &operator=(Assigns &&other) {
    close();
    own = std::exchange(other.own, nullptr);
    on = other.on;
    return *this;
  }
  ~Assigns() { close(); }

private:
  void close() {
    if (own)
      cuCtxDestroy(own);
    own = nullptr;
  }
  CUdevice on;
  CUcontext own = nullptr;
};

// FIXED:          MUST(cuDevicePrimaryCtxRetain(&own, on));
// FIXED-NEXT:     MUST(cuCtxPushCurrent(own));
// FIXED:          if (own) {
// FIXED-NEXT:       cuCtxPopCurrent(nullptr);
// FIXED-NEXT:       cuDevicePrimaryCtxRelease(on);
// FIXED-NEXT:     }
