// A free function's type is that of the struct behind its void pointer.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <stdlib.h>

struct guest {
  CUcontext ctx;
  CUmodule kernels;
};

void *guest_new(CUcontext hosts, const void *image) {
  struct guest *g = malloc(sizeof *g);
  g->ctx = hosts;
  cuCtxPushCurrent(g->ctx);
  cuModuleLoadData(&g->kernels, image);
  cuCtxPopCurrent(NULL);
  return g;
}

void guest_free(void *handle) {
  struct guest *g = handle;
  cuModuleUnload(g->kernels);
  cuCtxDestroy(g->ctx);
  // CHECK: :[[@LINE-1]]:3: warning: 'guest_free' destroys context 'g->ctx', and with it everything that other code has allocated there [cudactx-destroy-in-destructor]
  // CHECK-NEXT: :[[@LINE-19]]:8: note: 'guest' holds 'kernels', so it is a user of the context and not its owner
  free(g);
}

// It uses only the driver, in a context of its own.
struct hermit {
  CUcontext ctx;
  CUmodule kernels;
};

void *hermit_new(CUdevice device, const void *image) {
  struct hermit *h = malloc(sizeof *h);
  cuCtxCreate(&h->ctx, NULL, 0, device);
  cuModuleLoadData(&h->kernels, image);
  cuCtxPopCurrent(NULL);
  return h;
}

void hermit_free(void *handle) {
  struct hermit *h = handle;
  cuModuleUnload(h->kernels);
  cuCtxDestroy(h->ctx);
  free(h);
}
