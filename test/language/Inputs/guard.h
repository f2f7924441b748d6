// Makes a context current for as long as it lives.
#include <cuda.h>

class Guard {
public:
  explicit Guard(CUcontext ctx) { cuCtxPushCurrent(ctx); }
  Guard(const Guard &) = delete;
  Guard &operator=(const Guard &) = delete;
  ~Guard() { cuCtxPopCurrent(nullptr); }
};
