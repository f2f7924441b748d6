// The early return keeps a reference, so the primary context never ends.
#include <cstdio>
#include <cstdlib>
#include <cuda.h>

#define CHECK(call)                                                            \
  do {                                                                         \
    if (int error = (call)) {                                                  \
      std::printf("%s: error %d\n", #call, error);                             \
      std::exit(1);                                                            \
    }                                                                          \
  } while (0)

bool has_room(CUdevice device, size_t wanted) {
  CUcontext context;
  size_t available, total;
  CHECK(cuDevicePrimaryCtxRetain(&context, device));
  CHECK(cuCtxPushCurrent(context));
  CHECK(cuMemGetInfo(&available, &total));
  CHECK(cuCtxPopCurrent(nullptr));
  if (available < wanted)
    return false;
  CHECK(cuDevicePrimaryCtxRelease(device));
  return true;
}

int main() {
  CHECK(cuInit(0));
  has_room(0, size_t(1) << 50);

  unsigned flags;
  int active;
  CHECK(cuDevicePrimaryCtxGetState(0, &flags, &active));
  std::printf("the primary context is %s\n", active ? "still held" : "gone");
  return active;
}
