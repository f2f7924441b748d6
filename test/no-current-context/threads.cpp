// A new thread starts with an empty stack.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <pthread.h>
#include <thread>

void lambda(CUcontext ctx) {
  cuCtxPushCurrent(ctx);
  std::thread([] { cuCtxSynchronize(); }).join();
  // CHECK: :[[@LINE-1]]:20: warning: 'cuCtxSynchronize' fails here, as no context is current on a new thread [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE-2]]:3: note: through this call to the lambda
  cuCtxPopCurrent(nullptr);
}

class Uploader {
public:
  void start() { worker = std::thread(&Uploader::run, this); }

private:
  void run() { cuMemAlloc(&block, 64); }
  // CHECK: :[[@LINE-1]]:16: warning: 'cuMemAlloc' fails here, as no context is current on a new thread [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE-5]]:27: note: through this call to 'Uploader::run'
  std::thread worker;
  CUdeviceptr block;
};

static void *make_stream(void *out) {
  cuStreamCreate(static_cast<CUstream *>(out), 0);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuStreamCreate' fails here, as no context is current on a new thread [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE+5]]:3: note: through this call to 'make_stream'
  return nullptr;
}

void posix(pthread_t *thread, CUstream *out) {
  pthread_create(thread, nullptr, make_stream, out);
}

void *default_stream(void *) {
  cuStreamSynchronize(nullptr);
  // CHECK: :[[@LINE-1]]:3: warning: 'cuStreamSynchronize' fails here, as no context is current on a new thread [cudactx-no-current-context]
  // CHECK-NEXT: :[[@LINE+5]]:3: note: through this call to 'default_stream'
  return nullptr;
}

void waits(pthread_t *thread) {
  pthread_create(thread, nullptr, default_stream, nullptr);
}
