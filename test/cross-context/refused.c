// What the driver refuses to do across contexts.
//
// RUN: %check_cudactx %s

#include <cuda.h>

void event_on_another_stream(void) {
  CUcontext first, second;
  CUevent event;
  CUstream stream;
  cuCtxCreate(&first, NULL, 0, 0);
  cuEventCreate(&event, 0);
  cuCtxCreate(&second, NULL, 0, 0);
  cuStreamCreate(&stream, 0);
  cuEventRecord(event, stream);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuEventRecord' fails here, as event 'event' belongs to another context [cudactx-cross-context]
  // CHECK-NEXT: :[[@LINE-6]]:3: note: its own context comes from here
  // CHECK-NEXT: :[[@LINE-6]]:3: note: it is made here
  // CHECK-NEXT: :[[@LINE-6]]:3: note: the context of the call comes from here
  cuCtxDestroy(second);
  cuCtxDestroy(first);
}

void event_on_the_default_stream(void) {
  CUcontext first, second;
  CUevent event;
  cuCtxCreate(&first, NULL, 0, 0);
  cuEventCreate(&event, 0);
  cuCtxCreate(&second, NULL, 0, 0);
  cuEventRecord(event, NULL);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuEventRecord' fails here, as event 'event' belongs to another context [cudactx-cross-context]
  // CHECK-NEXT: :[[@LINE-5]]:3: note: its own context comes from here
  // CHECK-NEXT: :[[@LINE-5]]:3: note: it is made here
  // CHECK-NEXT: :[[@LINE-5]]:3: note: the context of the call comes from here
  cuCtxDestroy(second);
  cuCtxDestroy(first);
}

void function(const void *image) {
  CUcontext primary, own;
  CUmodule module;
  CUfunction kernel;
  cuDevicePrimaryCtxRetain(&primary, 0);
  cuCtxPushCurrent(primary);
  cuModuleLoadData(&module, image);
  cuModuleGetFunction(&kernel, module, "kernel");
  cuCtxPopCurrent(NULL);
  cuCtxCreate(&own, NULL, 0, 0);
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuLaunchKernel' fails here, as function 'kernel' belongs to another context [cudactx-cross-context]
  // CHECK-NEXT: :[[@LINE-5]]:3: note: it is made here
  // CHECK-NEXT: :[[@LINE-4]]:3: note: the context of the call comes from here
  cuCtxDestroy(own);
  cuDevicePrimaryCtxRelease(0);
}

void function_on_another_stream(const void *image) {
  CUcontext first, second;
  CUmodule module;
  CUfunction kernel;
  CUstream stream;
  cuCtxCreate(&first, NULL, 0, 0);
  cuStreamCreate(&stream, 0);
  cuCtxCreate(&second, NULL, 0, 0);
  cuModuleLoadData(&module, image);
  cuModuleGetFunction(&kernel, module, "kernel");
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream, NULL, NULL);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuLaunchKernel' fails here, as function 'kernel' belongs to another context [cudactx-cross-context]
  // CHECK-NEXT: :[[@LINE-5]]:3: note: its own context comes from here
  // CHECK-NEXT: :[[@LINE-4]]:3: note: it is made here
  // CHECK-NEXT: :[[@LINE-9]]:3: note: the context of the call comes from here
  cuCtxDestroy(second);
  cuCtxDestroy(first);
}
