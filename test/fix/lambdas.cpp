// Calls in lambdas, deleters and initialisers.
// RUN: %check_fix %s
#include "Inputs/work.h"

#include <memory>
#include <utility>

void deleter(CUdevice dev) {
  CUcontext raw;
  MUST(cuCtxCreate(&raw, nullptr, 0, dev));
  std::shared_ptr<CUctx_st> owner(raw, [](CUcontext c) { cuCtxDestroy(c); });
  WORK();
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&raw, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(raw));
// FIXED-NEXT:   std::shared_ptr<CUctx_st> owner(raw, [](CUcontext c) { CUdevice device; cuCtxGetDevice(&device); cuCtxPopCurrent(nullptr); cuDevicePrimaryCtxRelease(device); });

void captured(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, nullptr, 0, dev));
  auto finish = [ctx] { return cuCtxDestroy(ctx); };
  WORK();
  finish();
}

// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED-NEXT:   auto finish = [ctx] { CUdevice device; cuCtxGetDevice(&device); cuCtxPopCurrent(nullptr); return cuDevicePrimaryCtxRelease(device); };

class Initializer {
public:
  explicit Initializer(CUdevice dev) : status(cuCtxCreate(&ctx, nullptr, 0, dev)) {
    MUST(status);
    WORK();
  }
  Initializer(const Initializer &) = delete;
  ~Initializer() { cuCtxDestroy(std::exchange(ctx, nullptr)); }

private:
  CUcontext ctx = nullptr;
  CUresult status;
};

// FIXED:      // Retains the primary context, in place of a create.
// FIXED-NEXT: static CUresult retain_primary(CUcontext *context, CUdevice device) {
// FIXED-NEXT:   CUresult status = cuDevicePrimaryCtxRetain(context, device);
// FIXED-NEXT:   if (status == CUDA_SUCCESS)
// FIXED-NEXT:     cuCtxPushCurrent(*context);
// FIXED-NEXT:   return status;
// FIXED-NEXT: }
// FIXED:      // Releases the primary context, in place of a destroy.
// FIXED-NEXT: static CUresult release_primary(CUcontext context) {
// FIXED-NEXT:   CUdevice device;
// FIXED-NEXT:   if (!context)
// FIXED-NEXT:     return CUDA_ERROR_INVALID_VALUE;
// FIXED-NEXT:   cuCtxGetDevice(&device);
// FIXED-NEXT:   cuCtxPopCurrent(nullptr);
// FIXED-NEXT:   return cuDevicePrimaryCtxRelease(device);
// FIXED-NEXT: }
// FIXED:        explicit Initializer(CUdevice dev) : status(retain_primary(&ctx, dev)) {
// FIXED:        ~Initializer() { release_primary(std::exchange(ctx, nullptr)); }
