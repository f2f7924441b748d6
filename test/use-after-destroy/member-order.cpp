// Members are destroyed in reverse order, and after the destructor's body.
//
// RUN: %check_cudactx %s

#include <cuda.h>

struct Context {
  Context() { cuCtxCreate(&handle, nullptr, 0, 0); }
  Context(const Context &) = delete;
  ~Context() { cuCtxDestroy(handle); }
  CUcontext handle;
};

struct Stream {
  Stream() = default;
  Stream(const Stream &) = delete;
  ~Stream() { cuStreamDestroy(handle); }
  // CHECK: :[[@LINE-1]]:15: warning: 'cuStreamDestroy' uses stream 'handle' after its context was destroyed, which fails and may crash [cudactx-use-after-destroy]
  // CHECK-NEXT: :[[@LINE+4]]:17: note: it is made here
  // CHECK-NEXT: :[[@LINE+7]]:8: note: 'Context::~Context' runs here
  // CHECK-NEXT: :[[@LINE-11]]:16: note: the context is destroyed here
  // CHECK-NEXT: :[[@LINE+5]]:8: note: 'Stream::~Stream' runs here
  void open() { cuStreamCreate(&handle, 0); }
  CUstream handle = nullptr;
};

struct Pipeline {
  Pipeline() { stream.open(); }
  Stream stream;
  Context context;
};
