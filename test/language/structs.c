// RUN: %check_cudactx %s
#include <cuda.h>
#include <stdlib.h>
#include <string.h>

struct session {
  char name[64];
  CUcontext ctx;
};

static struct session open_session(CUdevice device) {
  struct session s = {0};
  cuCtxCreate(&s.ctx, NULL, 0, device);
  cuCtxPopCurrent(NULL);
  return s;
}

void copied(CUdevice device) {
  struct session first = open_session(device), second;
  memcpy(&second, &first, sizeof first);
  cuCtxDestroy(second.ctx);
}

void copied_and_destroyed_twice(CUdevice device) {
  struct session first = open_session(device), second;
  second = first;
  cuCtxDestroy(first.ctx);
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-use-after-destroy]
  cuCtxDestroy(second.ctx);
}

void on_the_heap(CUdevice device) {
  struct session *s = calloc(1, sizeof *s);
  if (!s)
    return;
  cuCtxCreate(&s->ctx, NULL, 0, device);
  cuCtxDestroy(s->ctx);
  free(s);
}

void freed_with_its_context(CUdevice device) {
  struct session *s = malloc(sizeof *s);
  if (!s)
    return;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-context-leak]
  cuCtxCreate(&s->ctx, NULL, 0, device);
  cuCtxPopCurrent(NULL);
  free(s);
}

void array_and_pointer(CUdevice device) {
  CUcontext all[2];
  cuCtxCreate(all, NULL, 0, device);
  cuCtxPopCurrent(NULL);
  cuCtxDestroy(all[0]);
}
