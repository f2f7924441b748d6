// One correct program for each row of Heuristics.def, compiled on its own after
// <cuda.h>. It gets no warning, and --explain names the heuristic for the line
// marked EXPLAIN. The edit under WARNS takes away what the guess rests on, and
// must bring a warning.
//
// RUN: %python %S/Inputs/heuristics.py run %s %t %cudactx %cuda_flags

//--- cleanup-name
// WARNS: `releaseDevice` as `describeDevice`
void releaseDevice(int device);

void warmUp(int device) {
  CUcontext primary;
  cuDevicePrimaryCtxRetain(&primary, device); // EXPLAIN
  cuCtxPushCurrent(primary);
  cuCtxSynchronize();
  cuCtxPopCurrent(nullptr);
  releaseDevice(device);
}

//--- pop-name
// WARNS: `leaveGpu` as `countFrame`
void leaveGpu();

void clear(CUcontext context, CUdeviceptr buffer) {
  cuCtxPushCurrent(context); // EXPLAIN
  cuMemsetD8(buffer, 0, 64);
  leaveGpu();
}

//--- device-name
// WARNS: `useGpu` as `countFrame`
#include <cuda_runtime_api.h>
void useGpu(int number);

void mark() {
  cudaStream_t stream;
  cudaSetDevice(0);
  cudaStreamCreate(&stream);
  cudaSetDevice(1);
  useGpu(0);
  cudaLaunchKernel("", {}, {}, nullptr, 0, stream); // EXPLAIN
}

//--- set-up-name
// WARNS: `open` as `choose`
class Session {
public:
  ~Session() {
    if (context)
      cuCtxDestroy(context);
  }
  void open(CUdevice device) {
    cuCtxCreate(&context, nullptr, 0, device); // EXPLAIN
  }

private:
  CUcontext context = nullptr;
};

//--- query-name
// WARNS: `isOffloaded` as `nextBit`
bool isOffloaded();

void clear(CUcontext context, CUdeviceptr buffer) {
  if (isOffloaded())
    cuCtxPushCurrent(context); // EXPLAIN
  cuMemsetD8(buffer, 0, 64);
  if (!isOffloaded())
    return;
  cuCtxPopCurrent(nullptr);
}

//--- thread-entry-type
// WARNS: `void *worker` as `char *worker`
void *worker(void *context) {
  cuCtxPushCurrent(static_cast<CUcontext>(context)); // EXPLAIN
  cuCtxSynchronize();
  return nullptr;
}

//--- wrapper-pair
// WARNS: `cuCtxPopCurrent(nullptr);` as ``
struct Frame {
  CUcontext context;
  CUdeviceptr pixels;
  void first();
  void last();
};

void Frame::first() {
  cuCtxPushCurrent(context); // EXPLAIN
  cuMemsetD8(pixels, 0, 64);
}

void Frame::last() { cuCtxPopCurrent(nullptr); }

//--- sets-up-context
// WARNS: `cuCtxSetCurrent(primary);` as `cuCtxPushCurrent(primary); cuCtxSynchronize(); cuCtxPopCurrent(nullptr);`
void useDevice(CUdevice device) {
  CUcontext primary;
  cuDevicePrimaryCtxRetain(&primary, device); // EXPLAIN
  cuCtxSetCurrent(primary);
}

//--- owned-by-result
// WARNS: `cuDevicePrimaryCtxRelease(device);` as ``
struct Lease {
  CUdevice device;
  void giveBack() { cuDevicePrimaryCtxRelease(device); }
};

struct Pool {
  Lease leaseFirst();
};

Lease Pool::leaseFirst() {
  CUcontext primary;
  cuDevicePrimaryCtxRetain(&primary, 0); // EXPLAIN
  cuCtxPushCurrent(primary);
  cuCtxSynchronize();
  cuCtxPopCurrent(nullptr);
  return {0};
}

//--- adopts-reference
// WARNS: `CUcontext retained` as `bool retained`
class Primary {
public:
  Primary(CUcontext retained, CUdevice device) : device(device) {}
  explicit Primary(CUdevice device) : device(device) {
    CUcontext primary;
    cuDevicePrimaryCtxRetain(&primary, device);
  }
  Primary(const Primary &) = delete;
  ~Primary() {
    cuDevicePrimaryCtxRelease(device); // EXPLAIN
  }

private:
  CUdevice device;
};

//--- callers-context
// WARNS: `cuMemcpyDtoH(to, pixels, 64);` as ``
struct Image {
  CUcontext context;
  CUdeviceptr pixels;
  void clear();
  void write(const void *from);
  void read(void *to);
};

void Image::clear() {
  cuCtxPushCurrent(context);
  cuMemsetD8(pixels, 0, 64);
  cuCtxPopCurrent(nullptr);
}

void Image::write(const void *from) {
  cuMemcpyHtoD(pixels, from, 64); // EXPLAIN
}

void Image::read(void *to) { cuMemcpyDtoH(to, pixels, 64); }

//--- emptied-in-time
// WARNS: `scratch.clear();` as ``
#include <vector>

struct Buffer {
  CUdeviceptr memory;
  Buffer() { cuMemAlloc(&memory, 64); }
  ~Buffer() {
    if (cuMemFree(memory) != CUDA_SUCCESS) // EXPLAIN
      __builtin_abort();
  }
};

std::vector<Buffer> scratch;

void start() { scratch.emplace_back(); }
void stop() { scratch.clear(); }

//--- two-valued-flag
// WARNS: `bind == 1` as `bind == 2`
void clear(CUcontext context, CUdeviceptr buffer, int bind) {
  if (bind)
    cuCtxPushCurrent(context); // EXPLAIN
  cuMemsetD8(buffer, 0, 64);
  if (bind == 1)
    cuCtxPopCurrent(nullptr);
}

//--- unknown-count
// WARNS: `join(&shared);` as `shared.users = 2;`
struct Shared {
  int users;
  CUcontext context;
};

static void leave(Shared *shared) {
  if (--shared->users == 0)
    cuCtxDestroy(shared->context);
}

// Sets 'users' to 1.
void join(Shared *shared);

void clear(CUdevice device, CUdeviceptr buffer) {
  Shared shared;
  join(&shared);
  cuCtxCreate(&shared.context, nullptr, 0, device); // EXPLAIN
  cuMemsetD8(buffer, 0, 64);
  leave(&shared);
}

//--- unknown-flag
// WARNS: `bool releaseAtEnd;` as `bool releaseAtEnd = false;`
class Device {
public:
  explicit Device(CUdevice device) : device(device) {
    cuDevicePrimaryCtxRetain(&context, device); // EXPLAIN
  }
  Device(const Device &) = delete;
  ~Device() {
    if (releaseAtEnd)
      cuDevicePrimaryCtxRelease(device);
  }

  /// To be set by the object's user.
  bool releaseAtEnd;

private:
  CUcontext context;
  CUdevice device;
};

//--- paired-loops
// WARNS: `for (int i = 0; i < count; ++i)` as `if (count)`
// The list has 'count' entries, and then a null.
void synchronizeAll(CUcontext *contexts, int count) {
  for (; *contexts; ++contexts) {
    cuCtxPushCurrent(*contexts); // EXPLAIN
    cuCtxSynchronize();
  }
  for (int i = 0; i < count; ++i)
    cuCtxPopCurrent(nullptr);
}

//--- drain-loop
// WARNS: `while` as `if`
void runAlone(CUcontext context, CUdeviceptr buffer) {
  cuCtxPushCurrent(context);
  cuMemsetD8(buffer, 0, 64);
  cuCtxPopCurrent(nullptr);
  CUcontext top;
  while (cuCtxPopCurrent(&top) == CUDA_SUCCESS && top) { // EXPLAIN
  }
}

//--- override-may-pop
// WARNS: `cuCtxPopCurrent(nullptr);` as ``
struct Step {
  virtual void run() = 0;
};
struct Middle : Step {
  void run() override { cuCtxSynchronize(); }
};
struct Last : Step {
  void run() override { cuCtxPopCurrent(nullptr); }
};

void finishWith(Step &last, CUcontext context) {
  cuCtxPushCurrent(context); // EXPLAIN
  cuCtxSynchronize();
  last.run();
}

//--- callee-may-bind
// WARNS: `cuCtxSetCurrent(primary);` as ``
static void bindIfPresent(int devices) {
  CUcontext primary;
  if (devices > 0) {
    cuDevicePrimaryCtxRetain(&primary, 0);
    cuCtxSetCurrent(primary);
  }
}

int main() {
  cuInit(0);
  int devices;
  cuDeviceGetCount(&devices);
  bindIfPresent(devices);
  CUdeviceptr buffer;
  return cuMemAlloc(&buffer, 64) != CUDA_SUCCESS; // EXPLAIN
}
