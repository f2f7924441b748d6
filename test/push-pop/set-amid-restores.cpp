// An entry sets the context and leaves it, where its siblings put the caller's
// back.
//
// RUN: %check_cudactx %s

#include <cuda.h>

struct Volume {
  void read(void *to);
  void write(const void *from);
  void erase();
  void makeCurrent();
  CUcontext ctx;
  CUdeviceptr cells;
};

void Volume::read(void *to) {
  cuCtxPushCurrent(ctx);
  cuMemcpyDtoH(to, cells, 512);
  cuCtxPopCurrent(nullptr);
}

void Volume::write(const void *from) {
  CUcontext callers;
  cuCtxGetCurrent(&callers);
  cuCtxSetCurrent(ctx);
  cuMemcpyHtoD(cells, from, 512);
  cuCtxSetCurrent(callers);
}

void Volume::erase() {
  cuCtxSetCurrent(ctx);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' set here still replaces the caller's when 'Volume::erase' returns [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE-16]]:3: note: 'Volume::read' makes it current here, and then puts its caller's back
  cuMemsetD8(cells, 0, 512);
}

// Setting is all that it is for.
void Volume::makeCurrent() { cuCtxSetCurrent(ctx); }

// Here setting is the rule, and the push the exception.
struct Mesh {
  void read(void *to);
  void write(const void *from);
  void erase();
  CUcontext ctx;
  CUdeviceptr points;
};

void Mesh::read(void *to) {
  cuCtxPushCurrent(ctx);
  cuMemcpyDtoH(to, points, 512);
  cuCtxPopCurrent(nullptr);
}

void Mesh::write(const void *from) {
  cuCtxSetCurrent(ctx);
  cuMemcpyHtoD(points, from, 512);
}

void Mesh::erase() {
  cuCtxSetCurrent(ctx);
  cuMemsetD8(points, 0, 512);
}
