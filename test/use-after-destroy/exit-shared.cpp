// A static shared_ptr ends its object only if it is the last owner, and an
// emptied container has nothing left to destroy.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <memory>
#include <vector>

struct Context {
  Context() { cuCtxCreate(&handle, nullptr, 0, 0); }
  Context(const Context &) = delete;
  ~Context() { cuCtxDestroy(handle); }
  CUcontext handle;
};

struct Stream {
  ~Stream() { cuStreamDestroy(handle); }
  std::shared_ptr<Context> owner;
  CUstream handle;
};

int main() {
  cuInit(0);
  static Stream stream;
  static auto shared = std::make_shared<Context>();
  stream.owner = shared;
  cuStreamCreate(&stream.handle, 0);

  static std::vector<std::unique_ptr<Context>> spare;
  spare.push_back(std::make_unique<Context>());
  spare.clear();
}
