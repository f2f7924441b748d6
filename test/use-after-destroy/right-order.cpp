// The context is declared first, so it is destroyed last.
//
// RUN: %check_cudactx %s

#include <cuda.h>

struct Context {
  Context() { cuCtxCreate(&handle, nullptr, 0, 0); }
  Context(const Context &) = delete;
  ~Context() { close(); }
  void close() {
    if (handle)
      cuCtxDestroy(handle);
    handle = nullptr;
  }
  CUcontext handle;
};

struct Stream {
  Stream() { cuStreamCreate(&handle, 0); }
  Stream(const Stream &) = delete;
  ~Stream() { cuStreamDestroy(handle); }
  CUstream handle;
};

struct Pipeline {
  Context context;
  Stream stream;
};

int main() {
  cuInit(0);
  { Pipeline pipeline; }
  Context context;
  context.close();
}
