// RUN: %check_cudactx %s
#include "Inputs/guard.h"
#include <future>
#include <mutex>
#include <thread>
#include <vector>

struct Worker {
  CUcontext ctx;

  void guarded() {
    Guard guard(ctx);
    cuCtxSynchronize();
  }
  void bare() {
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-no-current-context]
    cuCtxSynchronize();
  }
  void start() {
    Guard guard(ctx);
    std::thread(&Worker::guarded, this).join();
    std::thread(&Worker::bare, this).join();
  }
};

void pool(CUcontext ctx) {
  std::vector<std::thread> threads;
  threads.emplace_back([ctx] {
    cuCtxSetCurrent(ctx);
    cuCtxSynchronize();
  });
  threads.emplace_back([] {
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-no-current-context]
    cuCtxSynchronize();
  });
  auto done = std::async(
      std::launch::async,
      [](CUcontext given) {
        Guard guard(given);
        cuCtxSynchronize();
      },
      ctx);
  for (std::thread &thread : threads)
    thread.join();
}

CUcontext once() {
  static std::once_flag flag;
  static CUcontext ctx;
  std::call_once(flag, [] { cuDevicePrimaryCtxRetain(&ctx, 0); });
  return ctx;
}

CUcontext local_static() {
  static CUcontext ctx = [] {
    CUcontext retained;
    cuDevicePrimaryCtxRetain(&retained, 0);
    return retained;
  }();
  return ctx;
}
