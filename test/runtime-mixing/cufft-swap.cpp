// The swap lasts until the entry is popped or set, across calls. It is a hazard
// only if a call meets it.
//
// RUN: %check_cudactx %s -- -I%S/Inputs/cuda-12.2

#include <cuda.h>
#include <cufft.h>

struct Plan {
  Plan() { cufftCreate(&handle); }
  Plan(const Plan &) = delete;
  ~Plan() { cufftDestroy(handle); }
  cufftHandle handle;
};

static void transform() { Plan plan; }
static void finish() { cuCtxSynchronize(); }

static void both() {
  finish();
  transform();
  finish();
}

static void guarded(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  transform();
  cuCtxPopCurrent(nullptr);
}

static void restoring() {
  CUcontext before;
  cuCtxGetCurrent(&before);
  transform();
  cuCtxSetCurrent(before);
}

static void ensure(CUcontext ctx) {
  CUcontext now;
  cuCtxGetCurrent(&now);
  if (now != ctx)
    cuCtxSetCurrent(ctx);
  finish();
}

#define START CUcontext ctx; cuCtxCreate(&ctx, nullptr, 0, 0)

void inTwoCallees() {
  START;
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} stops being current when a plan is destroyed
  // CHECK: note: 'cufftDestroy' replaces it with the primary context
  // CHECK: note: through this call to 'finish'
  // CHECK: note: 'cuCtxSynchronize' then runs in the primary context
  transform();
  finish();
  cuCtxDestroy(ctx);
}

void inOneCallee() {
  START;
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} stops being current when a plan is destroyed
  both();
  cuCtxDestroy(ctx);
}

void inNextRound(int rounds) {
  START;
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} stops being current when a plan is destroyed
  for (int i = 0; i < rounds; ++i)
    transform();
  cuCtxDestroy(ctx);
}

void uncovered(CUcontext other) {
  START;
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} stops being current when a plan is destroyed
  transform();
  cuCtxPushCurrent(other);
  cuCtxPopCurrent(nullptr);
  finish();
  cuCtxDestroy(ctx);
}

void nothingFollows() {
  START;
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} is used by cuFFT; in CUDA 11.8 to 12.2
  finish();
  transform();
  cuCtxDestroy(ctx);
}

void setAgain(bool wanted) {
  START;
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} is used by cuFFT; in CUDA 11.8 to 12.2
  if (wanted)
    transform();
  if (wanted)
    cuCtxSetCurrent(ctx);
  finish();
  cuCtxDestroy(ctx);
}

void keptInCallees() {
  START;
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} is used by cuFFT; in CUDA 11.8 to 12.2
  guarded(ctx);
  finish();
  restoring();
  finish();
  transform();
  ensure(ctx);
  finish();
  cuCtxDestroy(ctx);
}

void maybeSetAgain(void (*hook)()) {
  START;
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} is used by cuFFT; in CUDA 11.8 to 12.2
  transform();
  hook();
  finish();
  cuCtxDestroy(ctx);
}

void underPrimary() {
  CUcontext ctx;
  cuDevicePrimaryCtxRetain(&ctx, 0);
  cuCtxPushCurrent(ctx);
  both();
  cuCtxPopCurrent(nullptr);
  cuDevicePrimaryCtxRelease(0);
}
