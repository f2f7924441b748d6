// A throw and an abort count the same however many calls away they are.
//
// RUN: %check_cudactx %s

#include <cstdlib>
#include <cuda.h>

struct Corrupt {};

template <bool Fatal> struct Archive {
  const char *bytes;
  void reject() const {
    if (Fatal)
      std::abort();
    throw Corrupt();
  }
  void checkMagic() const {
    if (bytes[0] != 'K')
      reject();
  }
  const char *header() const { return checkMagic(), bytes; }
  const char *index() const { return header() + 16; }
  const char *entry(int n) const { return index() + 8 * n; }
  const char *image() const { return entry(0); }
};

void aborts(CUcontext context, Archive<true> archive, CUmodule *module) {
  cuCtxPushCurrent(context);
  cuModuleLoadData(module, archive.image());
  cuCtxPopCurrent(nullptr);
}

void catches(CUcontext context, Archive<false> archive, CUmodule *module) {
  cuCtxPushCurrent(context);
  try {
    cuModuleLoadData(module, archive.image());
  } catch (const Corrupt &) {
    *module = nullptr;
  }
  cuCtxPopCurrent(nullptr);
}

void throws(CUcontext context, Archive<false> archive, CUmodule *module) {
  cuCtxPushCurrent(context);
  // CHECK: :[[@LINE-1]]:3: warning: context 'context' pushed here is still on the stack when 'throws' throws [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+2]]:36: note: an exception leaves here without a pop
  // CHECK-NEXT: :[[@LINE+2]]:3: note: on other paths it is popped here
  cuModuleLoadData(module, archive.image());
  cuCtxPopCurrent(nullptr);
}
