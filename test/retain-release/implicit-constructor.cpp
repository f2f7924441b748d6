// A class with no constructor of its own starts from its members' initialisers.
//
// RUN: %check_cudactx %s

#include <cuda.h>

class AlwaysReleases {
public:
  bool open() { return cuDevicePrimaryCtxRetain(&ctx, dev) == CUDA_SUCCESS; }
  ~AlwaysReleases() {
    cuDevicePrimaryCtxRelease(dev);
    // CHECK: :[[@LINE-1]]:5: warning: the primary context of device 'dev' is released here though the object may never have retained it; that fails, or takes another holder's reference [cudactx-retain-release]
    // CHECK-NEXT: :[[@LINE-6]]:7: note: 'AlwaysReleases::AlwaysReleases' can finish without a retain
  }

private:
  CUcontext ctx = nullptr;
  CUdevice dev = 0;
};

class Reopens {
public:
  bool open(int ordinal) {
    close();
    return cuDeviceGet(&dev, ordinal) == CUDA_SUCCESS &&
           cuDevicePrimaryCtxRetain(&ctx, dev) == CUDA_SUCCESS;
  }
  void close() {
    if (ctx)
      cuDevicePrimaryCtxRelease(dev);
    ctx = nullptr;
  }
  ~Reopens() { close(); }

private:
  CUcontext ctx = nullptr;
  CUdevice dev = 0;
};
