// Two copies of an owner destroy one context.
//
// RUN: %check_cudactx %s

#include <cuda.h>

struct Context {
  Context() { cuCtxCreate(&handle, nullptr, 0, 0); }
  ~Context() { cuCtxDestroy(handle); }
  // CHECK: :[[@LINE-1]]:16: warning: context 'handle' is destroyed twice, and the second call fails [cudactx-use-after-destroy]
  // CHECK-NEXT: :[[@LINE-3]]:15: note: it is created here
  // CHECK-NEXT: :[[@LINE+11]]:3: note: 'Context::~Context' runs here
  // CHECK-NEXT: :[[@LINE-4]]:16: note: the context is destroyed here
  // CHECK-NEXT: :[[@LINE+10]]:1: note: 'Context::~Context' runs here
  CUcontext handle;
};

static void describe(Context) {}

int main() {
  cuInit(0);
  Context context;
  describe(context);
}
