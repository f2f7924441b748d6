// A host generator of cuRAND does not touch the GPU.
//
// RUN: %check_cudactx %s

#include <cuda.h>

typedef enum { RAND_OK } curandStatus_t;
typedef struct curandGenerator_st *curandGenerator_t;
curandStatus_t curandCreateGeneratorHost(curandGenerator_t *, int type);
curandStatus_t curandGenerateUniform(curandGenerator_t, float *, size_t);
curandStatus_t curandDestroyGenerator(curandGenerator_t);

void noise(float *samples) {
  CUcontext ctx;
  curandGenerator_t generator;
  cuCtxCreate(&ctx, NULL, 0, 0);
  curandCreateGeneratorHost(&generator, 100);
  curandGenerateUniform(generator, samples, 64);
  curandDestroyGenerator(generator);
  cuCtxDestroy(ctx);
}
