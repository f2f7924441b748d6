// Objects that carry a reference in other ways than by its handle.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"
#include <utility>

// No retain succeeds for a negative device.
class ByDevice {
public:
  explicit ByDevice(CUdevice dev) : dev(dev) {
    CUcontext ctx;
    MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
  }
  ByDevice(ByDevice &&other) : dev(std::exchange(other.dev, -1)) {}
  ~ByDevice() {
    if (dev >= 0)
      cuDevicePrimaryCtxRelease(dev);
  }

private:
  CUdevice dev;
};

void moves(CUdevice dev) {
  ByDevice first(dev);
  ByDevice second(std::move(first));
}

class KeptOnRequest {
public:
  KeptOnRequest(CUdevice dev, bool keep) : dev(dev), keep(keep) {
    MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
  }
  ~KeptOnRequest() {
    if (!keep)
      cuDevicePrimaryCtxRelease(dev);
  }

private:
  CUdevice dev;
  bool keep;
  CUcontext ctx;
};

struct Ticket {
  explicit Ticket(CUdevice dev) : dev(dev) {}
  ~Ticket() { cuDevicePrimaryCtxRelease(dev); }
  CUdevice dev;
};

struct Counter {
  Ticket take(CUdevice dev) {
    CUcontext ctx;
    MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
    MUST(cuCtxPushCurrent(ctx));
    MUST(cuCtxSynchronize());
    MUST(cuCtxPopCurrent(nullptr));
    return Ticket(dev);
  }
};
