// FlagEveryCreate is for a library whose callers use the runtime.
//
// RUN: %check_cudactx %s --config="{CheckOptions: {cudactx-runtime-mixing.FlagEveryCreate: true}}"
// RUN: %check_cudactx %s --check-prefix=SILENT

#include <cuda.h>

void probe(CUdevice dev) {
  CUcontext ctx;
  cuCtxCreate(&ctx, NULL, 0, dev);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here is not the primary context, which callers that use the runtime expect [cudactx-runtime-mixing]
  cuCtxSynchronize();
  cuCtxDestroy(ctx);
}
