// Families in which an entry need not make the context current itself.
//
// RUN: %check_cudactx %s

#include <cuda.h>

// No entry pushes: the context is only kept for others to ask for.
struct Arena {
  CUcontext owner() const;
  void reserve(size_t bytes);
  void wipe(size_t bytes);
  CUcontext ctx;
  CUdeviceptr base;
};

CUcontext Arena::owner() const { return ctx; }
void Arena::reserve(size_t bytes) { cuMemAlloc(&base, bytes); }
void Arena::wipe(size_t bytes) { cuMemsetD8(base, 0, bytes); }

// Callers put 'draw' between 'lock' and 'unlock'.
struct Canvas {
  void lock();
  void unlock();
  void draw(const void *row);
  void blank();
  CUcontext ctx;
  CUdeviceptr pixels;
};

void Canvas::lock() { cuCtxPushCurrent(ctx); }
void Canvas::unlock() { cuCtxPopCurrent(nullptr); }
void Canvas::draw(const void *row) { cuMemcpyHtoD(pixels, row, 256); }
void Canvas::blank() {
  cuCtxPushCurrent(ctx);
  cuMemsetD8(pixels, 0, 256);
  cuCtxPopCurrent(nullptr);
}

// The override only runs under the push of its base class.
class Stage {
public:
  void run();

protected:
  virtual void process() = 0;
  CUcontext ctx;
};

void Stage::run() {
  cuCtxPushCurrent(ctx);
  process();
  cuCtxPopCurrent(nullptr);
}

class Fill : public Stage {
public:
  void process() override;
  CUdeviceptr target;
};

void Fill::process() { cuMemsetD8(target, 1, 256); }

// With no context of its own, the object works in its caller's.
struct Table {
  void put(const void *row);
  void get(void *row);
  CUcontext ctx;
  CUdeviceptr rows;
};

void Table::put(const void *row) {
  if (ctx)
    cuCtxPushCurrent(ctx);
  cuMemcpyHtoD(rows, row, 256);
  if (ctx)
    cuCtxPopCurrent(nullptr);
}

void Table::get(void *row) {
  if (ctx)
    cuCtxPushCurrent(ctx);
  cuMemcpyDtoH(row, rows, 256);
  if (ctx)
    cuCtxPopCurrent(nullptr);
}

// It is in the same file as those, and in no family.
void waitForAll() { cuCtxSynchronize(); }
