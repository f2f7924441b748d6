// A class is not blamed for the releases of objects that it only deletes.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <vector>

struct Worker {
  Worker(CUdevice device, CUcontext given) : context(given), device(device) {
    if (!context) {
      cuDevicePrimaryCtxRetain(&context, device);
      owns = true;
    }
  }
  ~Worker() {
    if (owns)
      cuDevicePrimaryCtxRelease(device);
  }
  CUcontext context;
  CUdevice device;
  bool owns = false;
};

struct Queue {
  void clear() {
    for (size_t i = 0; i < workers.size(); ++i)
      if (workers[i])
        delete workers[i];
    workers.clear();
  }
  ~Queue() { clear(); }
  std::vector<Worker *> workers;
};

class Pool {
public:
  explicit Pool(CUdevice device);
  ~Pool();
  void grow();

private:
  CUcontext context = nullptr;
  CUdevice device;
  std::vector<Queue> queues;
};

Pool::Pool(CUdevice device) : device(device) {
  cuDevicePrimaryCtxRetain(&context, device);
  queues.resize(2);
}

Pool::~Pool() {
  for (Queue &queue : queues)
    queue.clear();
  cuDevicePrimaryCtxRelease(device);
}

void Pool::grow() {
  for (size_t i = 0; i < queues.size(); ++i)
    queues[i].workers.push_back(new Worker(device, context));
}

struct Reference {
  explicit Reference(CUdevice device) : device(device) { cuDevicePrimaryCtxRetain(&context, device); }
  // CHECK: :[[@LINE+1]]:18: warning: the primary context of device 'device' is released here more often than it is retained
  ~Reference() { cuDevicePrimaryCtxRelease(device); }
  CUcontext context;
  CUdevice device;
};

// What a member holds is known, since the constructor makes it.
struct Owner {
  explicit Owner(CUdevice device) : held(device) {}
  ~Owner() { cuDevicePrimaryCtxRelease(held.device); }
  Reference held;
};
