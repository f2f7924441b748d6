// TensorRT is known by its namespace, virtual methods too.
//
// RUN: %check_cudactx %s

#include <cuda.h>

namespace nvinfer1 {
struct IExecutionContext {
  virtual bool enqueueV3(CUstream stream) = 0;
  virtual const char *getName() = 0;
};
} // namespace nvinfer1

void infer(nvinfer1::IExecutionContext &network) {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here is used by TensorRT; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
  // CHECK-NEXT: :[[@LINE+1]]:11: note: 'IExecutionContext::enqueueV3' runs in the created context
  network.enqueueV3(nullptr);
  cuCtxDestroy(ctx);
}

void describe(nvinfer1::IExecutionContext &network) {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  network.getName();
  cuCtxDestroy(ctx);
}
