// Each constructor must agree with the destructor, the last one too.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

struct Options {
  int gpu;
};

class Session {
public:
  Session() : Session(0) {}
  explicit Session(int gpu) : gpu_(gpu), kind_(Retained) {
    cuDevicePrimaryCtxRetain(&context_, gpu_);
  }
  explicit Session(const Options &options) : Session(options.gpu) {}
  explicit Session(CUcontext context) : context_(context) {}
  explicit Session(CUstream stream) { cuStreamGetCtx(stream, &context_); }
  explicit Session(const char *bus) {
    cuDeviceGetByPCIBusId(&gpu_, bus);
    cuDevicePrimaryCtxRetain(&context_, gpu_);
    // CHECK: :[[@LINE-1]]:5: warning: primary context 'context_' retained here is not released after the 'Session' is destroyed [cudactx-retain-release]
    // CHECK-NEXT: :[[@LINE+6]]:3: note: 'Session::~Session' leaves it behind
#ifdef CORRECT
    kind_ = Retained;
#endif
  }
  Session(const Session &) = delete;
  ~Session() {
    if (kind_ == Retained)
      cuDevicePrimaryCtxRelease(gpu_);
  }

private:
  CUdevice gpu_ = 0;
  enum { Borrowed, Retained } kind_ = Borrowed;
  CUcontext context_ = nullptr;
};
