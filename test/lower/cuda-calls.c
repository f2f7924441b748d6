// RUN: cudactx-ir %s -- %cuda_flags | FileCheck %s
#include <cuda.h>
#include <cufft.h>

#define CHECKED(call) (void)(call)
#define POP() cuCtxPopCurrent(NULL)

struct state {
  CUcontext ctx;
};

void calls(struct state *s, CUdevice device, CUdeviceptr memory,
           cufftHandle plan, cufftComplex *data) {
  // CHECK: call cuDevicePrimaryCtxRetain(scalar (*%0).ctx 's->ctx', number *%1 'device') api=retain
  cuDevicePrimaryCtxRetain(&s->ctx, device);
  // CHECK: call cuCtxPushCurrent(value *(*%0).ctx 's->ctx') api=push system ; [[@LINE+1]]:11
  CHECKED(cuCtxPushCurrent(s->ctx));
  // CHECK: call cuMemsetD8(value *%2 'memory', number 0, number 16)
  cuMemsetD8(memory, 0, (size_t)16);
  // CHECK: call cufftExecC2C(value *%3 'plan', value *%4 'data', value *%4 'data', number -1)
  cufftExecC2C(plan, data, data, CUFFT_FORWARD);
  // CHECK: call cuCtxPopCurrent({{.*}}) api=pop system ; [[@LINE+1]]:3
  POP();
}
