// A counted loop finalises each object, which leaves its destructor nothing to do.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

struct Lane {
  ~Lane() { finish(); }
  void start() { cuStreamCreate(&stream, 0); }
  void finish() {
    if (stream)
      cuStreamDestroy(stream);
      // CHECK: :[[@LINE-1]]:7: warning: 'cuStreamDestroy' uses stream 'stream' after its context was destroyed, which fails and may crash [cudactx-use-after-destroy]
      // CHECK-NEXT: :[[@LINE-5]]:18: note: it is made here
      // CHECK-NEXT: :[[@LINE+18]]:3: note: the context is destroyed here
      // CHECK-NEXT: :[[@LINE+18]]:1: note: 'Lane::~Lane' runs here
      // CHECK-NEXT: :[[@LINE-9]]:13: note: through this call to 'Lane::finish'
    stream = nullptr;
  }
  CUstream stream = nullptr;
};

void run() {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  Lane lanes[2];
  for (int i = 0; i < 2; ++i)
    lanes[i].start();
#ifdef CORRECT
  for (int i = 0; i < 2; ++i)
    lanes[i].finish();
#endif
  cuCtxDestroy(ctx);
}
