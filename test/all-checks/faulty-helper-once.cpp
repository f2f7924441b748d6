// A faulty helper is reported once, whoever calls or instantiates it.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

template <typename T>
static bool upload(CUcontext context, CUdeviceptr to, const T *from, int n) {
  cuCtxPushCurrent(context);
  // CHECK: :[[@LINE-1]]:3: warning: context 'context' pushed here is still on the stack when 'upload' returns, if 'cuMemcpyHtoD' fails [cudactx-push-pop]
  // CHECK-NEXT: :[[@LINE+4]]:23: note: assuming 'cuMemcpyHtoD' fails
  // CHECK-NEXT: :[[@LINE+5]]:7: note: taking this branch
  // CHECK-NEXT: :[[@LINE+5]]:5: note: returning here without a pop
  // CHECK-NEXT: :[[@LINE+6]]:3: note: on other paths it is popped here
  const bool copied = cuMemcpyHtoD(to, from, n * sizeof(T)) == CUDA_SUCCESS;
#ifndef CORRECT
  if (!copied)
    return false;
#endif
  cuCtxPopCurrent(nullptr);
  return copied;
}

struct Mesh {
  CUcontext context;
  CUdeviceptr vertices, indices, colours;

  bool setVertices(const float *v, int n) {
    return upload(context, vertices, v, n);
  }
  bool setIndices(const int *i, int n) { return upload(context, indices, i, n); }
  void setColours(const char *c, int n) { upload(context, colours, c, n); }
};

bool fill(Mesh &mesh, const float *v, const int *i, const char *c, int n) {
  mesh.setColours(c, n);
  return mesh.setVertices(v, n) && mesh.setIndices(i, n);
}
