// A free function is known by what it frees, whatever its name and parameter.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DHANDED_ON

#include <cuda.h>

struct node {
  void *private_data;
};

struct blur {
  CUcontext ctx;
  CUmodule kernels;
  CUdeviceptr weights;
};

void retire(CUcontext ctx);

static int blur_first(struct node *node, const void *image) {
  struct blur *b = node->private_data;
  if (cuCtxCreate(&b->ctx, NULL, 0, 0))
  // CHECK: :[[@LINE-1]]:7: warning: context 'b->ctx' created here is not destroyed by 'blur_last' [cudactx-context-leak]
  // CHECK-NEXT: :[[@LINE+14]]:13: note: 'blur_last' frees what was made in it, and leaves it behind
    return -1;
  cuModuleLoadData(&b->kernels, image);
  cuMemAlloc(&b->weights, 100);
  cuCtxPopCurrent(NULL);
  return 0;
}

// It frees only some of what the set-up made.
static void blur_trim(struct node *node) {
  struct blur *b = node->private_data;
  cuMemFree(b->weights);
}

static void blur_last(struct node *node) {
  struct blur *b = node->private_data;
  cuMemFree(b->weights);
  cuModuleUnload(b->kernels);
#if defined CORRECT
  cuCtxDestroy(b->ctx);
#elif defined HANDED_ON
  retire(b->ctx);
#endif
}

const struct node_class {
  int (*first)(struct node *, const void *);
  void (*trim)(struct node *);
  void (*last)(struct node *);
} blur_class = {blur_first, blur_trim, blur_last};
