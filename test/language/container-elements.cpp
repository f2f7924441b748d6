// Handles and objects are followed into containers and out again.
//
// RUN: %check_cudactx %s
#include <algorithm>
#include <cuda.h>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <queue>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

static CUcontext create() {
  CUcontext ctx;
  cuCtxCreate(&ctx, nullptr, 0, 0);
  return ctx;
}

static CUstream stream() {
  CUstream made;
  cuStreamCreate(&made, 0);
  return made;
}

template <int Use> struct Buffer {
  Buffer() { cuMemAlloc(&memory, 16); }
  Buffer(Buffer &&other) : memory(other.memory) { other.memory = 0; }
  ~Buffer() { close(); }
  void close() {
    if (memory)
      cuMemFree(memory);
    memory = 0;
  }
  CUdeviceptr memory;
};
using Sound = Buffer<0>;

struct InVector {
  InVector() { cuEventCreate(&event, 0); }
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-use-after-destroy]
  ~InVector() { cuEventDestroy(event); }
  CUevent event;
};

void destroyed_with_vector() {
  std::vector<std::unique_ptr<InVector>> all;
  CUcontext ctx = create();
  all.push_back(std::make_unique<InVector>());
  cuCtxDestroy(ctx);
}

struct InMap {
  InMap() { cuEventCreate(&event, 0); }
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-use-after-destroy]
  ~InMap() { cuEventDestroy(event); }
  CUevent event;
};

void erased_from_map(int key) {
  std::unordered_map<int, InMap> all;
  CUcontext ctx = create();
  all.try_emplace(key);
  cuCtxDestroy(ctx);
  all.erase(key);
}

struct InQueue {
  InQueue() { cuEventCreate(&event, 0); }
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-use-after-destroy]
  ~InQueue() { cuEventDestroy(event); }
  CUevent event;
};

void popped_from_queue() {
  std::queue<std::shared_ptr<InQueue>> all;
  CUcontext ctx = create();
  all.push(std::make_shared<InQueue>());
  cuCtxDestroy(ctx);
  all.pop();
}

void through_iterator() {
  std::list<CUstream> all;
  CUcontext ctx = create();
  all.push_back(stream());
  cuCtxDestroy(ctx);
  for (auto it = all.begin(); it != all.end(); ++it)
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-use-after-destroy]
    cuStreamDestroy(*it);
}

void found_by_key(int key) {
  std::map<int, CUstream> all;
  CUcontext ctx = create();
  all.insert({key, stream()});
  cuCtxDestroy(ctx);
  if (auto it = all.find(key); it != all.end())
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-use-after-destroy]
    cuStreamSynchronize(it->second);
}

void bound_by_name(const std::string &name) {
  std::map<std::string, CUstream> all;
  CUcontext ctx = create();
  all[name] = stream();
  cuCtxDestroy(ctx);
  for (auto &[key, value] : all)
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-use-after-destroy]
    cuStreamDestroy(value);
}

void from_free_list() {
  std::vector<CUstream> spare;
  CUcontext ctx = create();
  spare.push_back(stream());
  spare.push_back(stream());
  spare.pop_back();
  cuCtxDestroy(ctx);
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-use-after-destroy]
  cuStreamSynchronize(spare.back());
}

void lost_with_vector() {
  std::vector<CUcontext> all;
  CUcontext ctx;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cudactx-context-leak]
  cuCtxCreate(&ctx, nullptr, 0, 0);
  all.push_back(ctx);
  cuCtxSynchronize();
  cuCtxPopCurrent(nullptr);
}

// The rest is correct.

void cleared_in_time() {
  std::deque<Sound> all;
  CUcontext ctx = create();
  all.emplace_back();
  all.emplace_back();
  all.clear();
  cuCtxDestroy(ctx);
}

void closed_in_a_loop() {
  std::vector<Sound> all;
  CUcontext ctx = create();
  all.emplace_back();
  all.emplace_back();
  all.emplace_back();
  for (Sound &one : all)
    one.close();
  cuCtxDestroy(ctx);
}

void closed_by_an_algorithm() {
  std::vector<Sound> all;
  CUcontext ctx = create();
  all.emplace_back();
  std::for_each(all.begin(), all.end(), [](Sound &one) { one.close(); });
  cuCtxDestroy(ctx);
}

void drain(std::vector<Sound> &all);
void emptied_out_of_sight() {
  std::vector<Sound> all;
  CUcontext ctx = create();
  all.emplace_back();
  drain(all);
  cuCtxDestroy(ctx);
}

void emptied_by_swap() {
  std::vector<Sound> all;
  CUcontext ctx = create();
  all.emplace_back();
  std::vector<Sound>().swap(all);
  cuCtxDestroy(ctx);
}

void drained_one_by_one() {
  std::queue<Sound> all;
  CUcontext ctx = create();
  all.emplace();
  all.emplace();
  while (!all.empty())
    all.pop();
  cuCtxDestroy(ctx);
}

void erased_by_an_equal_key(int key, int same) {
  std::map<int, Sound> all;
  std::map<std::string, std::unique_ptr<Sound>> named;
  CUcontext ctx = create();
  all[key];
  named["a"] = std::make_unique<Sound>();
  all.erase(same);
  named["a"].reset();
  cuCtxDestroy(ctx);
}

void erased_while_iterating() {
  std::set<CUstream> all;
  CUcontext ctx = create();
  all.insert(stream());
  for (auto it = all.begin(); it != all.end();) {
    cuStreamDestroy(*it);
    it = all.erase(it);
  }
  cuCtxDestroy(ctx);
  for (CUstream left : all)
    cuStreamDestroy(left);
}

struct Reference {
  explicit Reference(int device) : device(device) {
    cuDevicePrimaryCtxRetain(&ctx, device);
  }
  Reference(const Reference &) = delete;
  ~Reference() { cuDevicePrimaryCtxRelease(device); }
  CUcontext ctx;
  int device;
};

void many_references(int count) {
  std::list<Reference> all;
  for (int i = 0; i < count; ++i)
    all.emplace_back(i);
  std::map<int, Reference> by_device;
  by_device.try_emplace(0, 0);
  by_device.try_emplace(1, 1);
  by_device.try_emplace(2, 2);
  std::vector<std::shared_ptr<Reference>> sized(2);
  sized[1] = std::make_shared<Reference>(1);
  sized[0] = nullptr;
}

class Pool {
public:
  CUcontext get(int device) {
    if (auto it = all.find(device); it != all.end())
      return it->second;
    CUcontext ctx;
    cuDevicePrimaryCtxRetain(&ctx, device);
    return all.emplace(device, ctx).first->second;
  }
  ~Pool() {
    for (auto it = all.begin(), end = all.end(); it != end; ++it)
      cuDevicePrimaryCtxRelease(it->first);
  }

private:
  std::map<int, CUcontext> all;
};

void uses_pool() {
  Pool pool;
  unsigned version;
  cuCtxGetApiVersion(pool.get(0), &version);
  cuCtxGetApiVersion(pool.get(1), &version);
  cuCtxGetApiVersion(pool.get(2), &version);
  cuCtxGetApiVersion(pool.get(0), &version);
}
