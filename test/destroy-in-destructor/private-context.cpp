// An object that uses only the driver, in a context of its own.
//
// RUN: %check_cudactx %s

#include <cuda.h>

class Decoder {
public:
  Decoder() {
    cuCtxCreate(&ctx, nullptr, 0, 0);
    cuStreamCreate(&stream, 0);
    cuMemAlloc(&frame, 64);
    cuCtxPopCurrent(nullptr);
  }
  Decoder(const Decoder &) = delete;
  ~Decoder() {
    cuMemFree(frame);
    cuStreamDestroy(stream);
    cuCtxDestroy(ctx);
  }
  void clear() { cuMemsetD8Async(frame, 0, 64, stream); }

private:
  CUcontext ctx;
  CUstream stream;
  CUdeviceptr frame;
};
