// A check that throws is not copied into a destructor.
//
// RUN: %check_unsafe_fix %s
// RUN: %check_cudactx %s

#include <cuda.h>

#define MUST(call)                                                             \
  if (CUresult status = call)                                                  \
  throw status

class Image {
public:
  void load(const CUDA_RESOURCE_DESC *resource);
  ~Image();

private:
  CUcontext context;
  CUtexObject texture;
};

void Image::load(const CUDA_RESOURCE_DESC *resource) {
  MUST(cuCtxPushCurrent(context));
  cuTexObjectCreate(&texture, resource, nullptr, nullptr);
  cuCtxPopCurrent(nullptr);
}

// FIXED:      {{^}}Image::~Image() {
// FIXED-NEXT: {{^}}  cuCtxPushCurrent(context);
Image::~Image() {
  cuTexObjectDestroy(texture);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuTexObjectDestroy' fails unless
}
