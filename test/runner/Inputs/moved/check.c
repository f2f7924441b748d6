#include <cuda.h>
#include <stdlib.h>

struct Gpu {
  int users;
  CUcontext context;
};

struct Image {
  struct Gpu *gpu;
  CUdeviceptr pixels;
};

static struct Gpu *gpu_with(CUcontext context) {
  struct Gpu *gpu = calloc(1, sizeof *gpu);
  gpu->users = 1;
  gpu->context = context;
  return gpu;
}

struct Gpu *gpu_new(int shared) {
  CUcontext context;
  if (shared) {
    cuCtxGetCurrent(&context);
    return gpu_with(context);
  }
  cuCtxCreate(&context, 0, 0, 0);
  return gpu_with(context);
}

void gpu_unref(struct Gpu *gpu) {
  if (--gpu->users)
    return;
  cuCtxDestroy(gpu->context);
  free(gpu);
}

void image_init(struct Image *image, struct Gpu *gpu) {
  image->gpu = gpu;
  ++gpu->users;
  cuMemAlloc(&image->pixels, 64);
}

void image_free(struct Image *image) {
  cuMemFree(image->pixels);
  gpu_unref(image->gpu);
}
