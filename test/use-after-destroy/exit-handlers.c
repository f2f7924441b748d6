// Exit handlers run in reverse, after main returns or calls exit.
//
// RUN: %check_cudactx %s -- -DEND='return 0'
// RUN: %check_cudactx %s -- -DEND='exit(0)'
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DEND='_Exit(0)'
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DEND='abort()'
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DEND='atexit(drop); return 0'
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DEND='atexit(elsewhere); return 0'
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DEND='cleanup_all(); return 0'
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DEND='return 0' -DEARLY

#include <cuda.h>
#include <stdlib.h>

static CUcontext ctx;
CUstream stream;

void elsewhere(void);
void cleanup_all(void);
static void drop(void) { stream = NULL; }

static void close_stream(void) {
  if (stream)
    cuStreamDestroy(stream);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cuStreamDestroy' uses stream {{.*}} after its context was destroyed, which fails and may crash [cudactx-use-after-destroy]
}

static void start(void) {
  cuCtxCreate(&ctx, NULL, 0, 0);
  cuStreamCreate(&stream, 0);
  // CHECK-NEXT: :[[@LINE-1]]:3: note: it is made here
#ifndef EARLY
  atexit(close_stream);
#endif
}

int main(void) {
#ifdef EARLY
  // The driver has shut down by the time this runs, and ignores the call.
  atexit(close_stream);
#endif
  cuInit(0);
  start();
  cuCtxDestroy(ctx);
  // CHECK-NEXT: :[[@LINE-1]]:3: note: the context is destroyed here
  // CHECK-NEXT: :[[@LINE-13]]:3: note: 'close_stream' is registered here, and runs at exit
  END;
}
