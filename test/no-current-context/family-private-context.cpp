// Most entries skip the push, but no caller can have this context current.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

class Canvas {
public:
  Canvas(CUcontext given);
  Canvas(const Canvas &) = delete;
#ifndef CORRECT
  ~Canvas() { cuCtxDestroy(ctx); }
#endif
  void clear(), fill(), wait();

private:
  CUcontext ctx;
  CUdeviceptr pixels;
};

Canvas::Canvas(CUcontext given) {
#ifdef CORRECT
  ctx = given;
#else
  cuCtxCreate(&ctx, nullptr, 0, 0);
  cuCtxPopCurrent(nullptr);
#endif
}

void Canvas::clear() {
  cuCtxPushCurrent(ctx);
  cuMemsetD8(pixels, 0, 64);
  cuCtxPopCurrent(nullptr);
}

void Canvas::fill() {
  cuMemsetD8(pixels, 1, 64);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuMemsetD8' fails unless the caller has a context current, as 'Canvas::fill' does not make 'Canvas::ctx' current for it [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE-14]]:3: note: 'Canvas::Canvas' creates it here, and pops it
}

void Canvas::wait() {
  cuCtxSynchronize();
  // CHECK: :[[@LINE-1]]:3: warning: 'cuCtxSynchronize' fails unless the caller has a context current, as 'Canvas::wait' does not make 'Canvas::ctx' current for it [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE-20]]:3: note: 'Canvas::Canvas' creates it here, and pops it
}
