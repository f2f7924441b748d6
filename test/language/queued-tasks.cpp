// A task is checked where it runs, not where it is queued.
//
// RUN: %check_cudactx %s
#include <cuda.h>
#include <functional>
#include <memory>
#include <queue>
#include <thread>
#include <vector>

class Batch {
public:
  void add(std::function<void()> task) { tasks.push(std::move(task)); }
  void run_here() {
    while (!tasks.empty()) {
      std::function<void()> task = std::move(tasks.front());
      tasks.pop();
      task();
    }
  }
  void run_elsewhere() { std::thread(&Batch::run_here, this).join(); }

private:
  std::queue<std::function<void()>> tasks;
};

void on_a_new_thread(CUcontext ctx) {
  Batch batch;
  cuCtxPushCurrent(ctx);
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} on a new thread [cudactx-no-current-context]
  batch.add([] { cuCtxSynchronize(); });
  batch.run_elsewhere();
  cuCtxPopCurrent(nullptr);
}

void on_this_thread(CUcontext ctx) {
  Batch batch;
  cuCtxPushCurrent(ctx);
  batch.add([] { cuCtxSynchronize(); });
  batch.run_here();
  cuCtxPopCurrent(nullptr);
}

void first_task_binds(CUcontext ctx) {
  Batch batch;
  batch.add([ctx] { cuCtxSetCurrent(ctx); });
  batch.add([] { cuCtxSynchronize(); });
  batch.run_elsewhere();
}

struct Buffer {
  Buffer() { cuMemAlloc(&memory, 16); }
  ~Buffer() { cuMemFree(memory); }
  CUdeviceptr memory;
};

// Its worker takes the buffers out at a time that is not known.
struct Reaper {
  Reaper() : worker([this] { reap(); }) {}
  void reap();
  std::vector<std::unique_ptr<Buffer>> retired;
  std::thread worker;
};

void taken_by_a_worker() {
  Reaper reaper;
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  reaper.retired.push_back(std::make_unique<Buffer>());
  reaper.worker.join();
  cuCtxDestroy(ctx);
}
