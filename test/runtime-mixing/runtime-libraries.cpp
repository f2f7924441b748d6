// RuntimeLibraries adds to what counts as runtime work.
//
// RUN: %check_cudactx %s --config="{CheckOptions: {cudactx-runtime-mixing.RuntimeLibraries: 'solver_*;imaging::'}}"
// RUN: %check_cudactx %s --check-prefix=SILENT

#include <cuda.h>

int solver_factorize(float *matrix);
namespace imaging {
void blur(float *image);
}

void by_prefix(float *matrix) {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here is used by a runtime library; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
  // CHECK-NEXT: :[[@LINE+1]]:3: note: 'solver_factorize' runs in the created context
  solver_factorize(matrix);
  cuCtxDestroy(ctx);
}

void by_namespace(float *image) {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'ctx' created here is used by a runtime library; that works today, but retaining the primary context avoids a second context and its hazards [cudactx-runtime-mixing]
  // CHECK-NEXT: :[[@LINE+1]]:3: note: 'blur' runs in the created context
  imaging::blur(image);
  cuCtxDestroy(ctx);
}
