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

// FIXED:      static CUdevice device_of_context(CUcontext context) {
// FIXED-NEXT:   CUdevice device = -1;
// FIXED-NEXT:   cuCtxPushCurrent(context);
// FIXED-NEXT:   cuCtxGetDevice(&device);
// FIXED-NEXT:   cuCtxPopCurrent(nullptr);
// FIXED-NEXT:   return device;
// FIXED-NEXT: }
// FIXED:        MUST(cuDevicePrimaryCtxRetain(&raw, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(raw));
// FIXED-NEXT:   std::shared_ptr<CUctx_st> owner(raw, [](CUcontext c) { if (c) { cuCtxPopCurrent(nullptr); cuDevicePrimaryCtxRelease(device_of_context(c)); } });

void captured(CUdevice dev) {
  CUcontext ctx;
  MUST(cuCtxCreate(&ctx, nullptr, 0, dev));
  auto finish = [ctx] { return cuCtxDestroy(ctx); };
  WORK();
  finish();
}

// FIXED:      static CUdevice device_of_context_2(CUcontext context) {
// FIXED:      static CUresult release_primary(CUcontext context) {
// FIXED-NEXT:   CUresult status;
// FIXED-NEXT:   if (!context)
// FIXED-NEXT:     return CUDA_ERROR_INVALID_VALUE;
// FIXED-NEXT:   status = cuCtxPopCurrent(nullptr);
// FIXED-NEXT:   if (status != CUDA_SUCCESS)
// FIXED-NEXT:     return status;
// FIXED-NEXT:   return cuDevicePrimaryCtxRelease(device_of_context_2(context));
// FIXED-NEXT: }
// FIXED:        MUST(cuDevicePrimaryCtxRetain(&ctx, dev));
// FIXED-NEXT:   MUST(cuCtxPushCurrent(ctx));
// FIXED-NEXT:   auto finish = [ctx] { return release_primary(ctx); };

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

// FIXED:      static CUresult retain_primary(CUcontext *context, CUdevice device) {
// FIXED-NEXT:   CUresult status = cuDevicePrimaryCtxRetain(context, device);
// FIXED-NEXT:   if (status == CUDA_SUCCESS) {
// FIXED-NEXT:     status = cuCtxPushCurrent(*context);
// FIXED-NEXT:     if (status != CUDA_SUCCESS) {
// FIXED-NEXT:       cuDevicePrimaryCtxRelease(device);
// FIXED-NEXT:       *context = nullptr;
// FIXED-NEXT:     }
// FIXED-NEXT:   }
// FIXED-NEXT:   return status;
// FIXED-NEXT: }
// FIXED:      static CUdevice device_of_context_3(CUcontext context) {
// FIXED:      static CUresult release_primary_2(CUcontext context) {
// FIXED-NEXT:   CUresult status;
// FIXED-NEXT:   if (!context)
// FIXED-NEXT:     return CUDA_ERROR_INVALID_VALUE;
// FIXED-NEXT:   status = cuCtxPopCurrent(nullptr);
// FIXED-NEXT:   if (status != CUDA_SUCCESS)
// FIXED-NEXT:     return status;
// FIXED-NEXT:   return cuDevicePrimaryCtxRelease(device_of_context_3(context));
// FIXED-NEXT: }
// FIXED:        explicit Initializer(CUdevice dev) : status(retain_primary(&ctx, dev)) {
// FIXED:        ~Initializer() { release_primary_2(std::exchange(ctx, nullptr)); }
