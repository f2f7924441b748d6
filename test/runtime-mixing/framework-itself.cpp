// A framework's own code is analysed like any other, and its bodies are
// followed.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cuda_runtime_api.h>

namespace cv::cuda {
struct GpuMat {
  void create(int rows);
  void upload(CUcontext context, const void *from);
  void *data;
};

void GpuMat::upload(CUcontext context, const void *from) {
  cuCtxPushCurrent(context);
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} [cudactx-push-pop]
  if (!from)
    return;
  cuCtxSynchronize();
  cuCtxPopCurrent(nullptr);
}

void GpuMat::create(int rows) {
  CUcontext own;
  cuCtxCreate(&own, nullptr, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'own' created here is used by the CUDA runtime; {{.*}} [cudactx-runtime-mixing]
  cudaMalloc(&data, rows);
  cuCtxDestroy(own);
}

void setDevice(int device) {
  cudaSetDevice(device);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaSetDevice' replaces {{.*}} [cudactx-requires-primary]
}
} // namespace cv::cuda

int main() {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here stops being current {{.*}} [cudactx-runtime-mixing]
  cv::cuda::setDevice(0);
  cv::cuda::GpuMat().create(4);
}
