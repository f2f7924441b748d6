// A reference that is handed on is someone else's to release.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <vector>

struct Slot {
  CUcontext ctx;
};

void to_field(Slot &slot) { cuDevicePrimaryCtxRetain(&slot.ctx, 0); }

CUresult to_out_parameter(CUcontext *out) {
  return cuDevicePrimaryCtxRetain(out, 0);
}

CUcontext to_result() {
  CUcontext ctx;
  return cuDevicePrimaryCtxRetain(&ctx, 0) == CUDA_SUCCESS ? ctx : nullptr;
}

Slot to_returned_object() {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, 0);
  return {ctx};
}

void to_container(std::vector<CUcontext> &all) {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, 0);
  all.push_back(ctx);
}
