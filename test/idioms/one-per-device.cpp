// A table of references by device, which the destructor goes through.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"
#include <map>
#include <vector>

class Releases {
public:
  explicit Releases(int count) : all(count) {}
  CUcontext get(int dev) {
    if (!all[dev])
      MUST(cuDevicePrimaryCtxRetain(&all[dev], dev));
    return all[dev];
  }
  ~Releases() {
    for (size_t dev = 0; dev < all.size(); ++dev)
      if (all[dev])
        cuDevicePrimaryCtxRelease(dev);
  }

private:
  std::vector<CUcontext> all;
};

class Destroys {
public:
  CUcontext get(int dev) {
    if (!all.count(dev))
      MUST(cuDevicePrimaryCtxRetain(&all[dev], dev));
    return all[dev];
  }
  ~Destroys() {
    for (auto &entry : all)
      cuCtxDestroy(entry.second);
      // CHECK: :[[@LINE-1]]:7: warning: context 'entry.second' is a primary context; destroying it fails and releases nothing [cudactx-destroy-unowned]
      // CHECK-NEXT: :[[@LINE-7]]:12: note: it comes from 'cuDevicePrimaryCtxRetain' here
  }

private:
  std::map<int, CUcontext> all;
};
