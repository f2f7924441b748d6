// cuLaunchKernelEx takes its stream from the configuration.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

struct tenant {
  CUcontext ctx;
  CUstream stream;
};

static void admit(struct tenant *t) {
  cuCtxCreate(&t->ctx, NULL, 0, 0);
  cuStreamCreate(&t->stream, CU_STREAM_NON_BLOCKING);
}

int main(void) {
  struct tenant a, b;
  CUmodule module;
  CUfunction kernel;
  cuInit(0);
  admit(&a);
  cuModuleLoad(&module, "scan.cubin");
  cuModuleGetFunction(&kernel, module, "scan");
  admit(&b);
  CUlaunchConfig config = {1, 1, 1, 64, 1, 1};
#ifdef CORRECT
  config.hStream = a.stream;
#else
  config.hStream = b.stream;
#endif
  cuLaunchKernelEx(&config, kernel, NULL, NULL);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuLaunchKernelEx' fails here, as function 'kernel' belongs to another context [cudactx-cross-context]
  // CHECK-NEXT: :[[@LINE-12]]:3: note: its own context comes from here
  // CHECK-NEXT: :[[@LINE-11]]:3: note: it is made here
  // CHECK-NEXT: :[[@LINE-11]]:3: note: the context of the call comes from here
  cuCtxDestroy(b.ctx);
  cuCtxDestroy(a.ctx);
}
