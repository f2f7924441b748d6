// Objects share a class that is the context, and so end before it does.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <memory>

class Context {
public:
  Context() {
    cuCtxCreate(&handle, nullptr, 0, 0);
    cuCtxPopCurrent(nullptr);
  }
  Context(const Context &) = delete;
  ~Context() { cuCtxDestroy(handle); }
  operator CUcontext() const { return handle; }

private:
  CUcontext handle;
};

class Stream {
public:
  explicit Stream(std::shared_ptr<Context> given) : context(std::move(given)) {
    cuCtxPushCurrent(*context);
    cuStreamCreate(&handle, 0);
    cuCtxPopCurrent(nullptr);
  }
  Stream(const Stream &) = delete;
  ~Stream() { cuStreamDestroy(handle); }

private:
  std::shared_ptr<Context> context;
  CUstream handle;
};

int main() {
  cuInit(0);
  auto context = std::make_shared<Context>();
  Stream first(context);
  { Stream second(context); }
  context.reset();
}
