// In C: a destructor function, and a handler registered before cuInit.
//
// RUN: %check_cudactx %s

#include "../Inputs/must.h"

static CUcontext ctx;
static CUstream stream;

__attribute__((destructor)) static void close_stream(void) {
  MUST(cuStreamSynchronize(stream));
  // CHECK: :[[@LINE-1]]:8: warning: 'cuStreamSynchronize' can run after the driver has shut down, and its failure then ends the process [cudactx-static-destructor]
  // CHECK-NEXT: :[[@LINE-3]]:41: note: 'close_stream' runs after every exit handler
  // CHECK-NEXT: :[[@LINE-3]]:3: note: the process is ended here
}

static void close_context(void) {
  MUST(cuCtxDestroy(ctx));
  // CHECK: :[[@LINE-1]]:8: warning: 'cuCtxDestroy' can run after the driver has shut down, and its failure then ends the process [cudactx-static-destructor]
  // CHECK-NEXT: :[[@LINE+5]]:3: note: the handler is registered before the driver starts, so it runs after the driver's own
  // CHECK-NEXT: :[[@LINE-3]]:3: note: the process is ended here
}

int main(void) {
  atexit(close_context);
  MUST(cuInit(0));
  MUST(cuCtxCreate(&ctx, NULL, 0, 0));
  MUST(cuStreamCreate(&stream, 0));
}
