// One override among many is enough to throw past a pop.
//
// RUN: %check_cudactx %s

#include <cuda.h>

struct Unsupported {};

struct Layer {
  virtual ~Layer() = default;
  virtual size_t workspace(int batch) const = 0;
};

#define LAYER(Name, bytes)                                                     \
  struct Name : Layer {                                                        \
    size_t workspace(int batch) const override { return batch * bytes; }       \
  }
LAYER(Conv, 64);
LAYER(Pool, 8);
LAYER(Relu, 0);
LAYER(Dense, 32);
LAYER(Norm, 4);
LAYER(Concat, 2);
LAYER(Softmax, 1);
LAYER(Dropout, 1);

struct Lstm : Layer {
  size_t workspace(int batch) const override {
    if (batch > 128)
      throw Unsupported();
    return 4096;
  }
};

void asksFirst(CUcontext context, Layer *layer, int batch, CUdeviceptr *out) {
  const size_t bytes = layer->workspace(batch);
  cuCtxPushCurrent(context);
  cuMemAlloc(out, bytes);
  cuCtxPopCurrent(nullptr);
}

void asksInside(CUcontext context, Layer *layer, int batch, CUdeviceptr *out) {
  cuCtxPushCurrent(context);
  // CHECK: :[[@LINE-1]]:3: warning: context 'context' pushed here is still on the stack when 'asksInside' throws [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+2]]:26: note: an exception leaves here without a pop
  // CHECK-NEXT: :[[@LINE+2]]:3: note: on other paths it is popped here
  cuMemAlloc(out, layer->workspace(batch));
  cuCtxPopCurrent(nullptr);
}
