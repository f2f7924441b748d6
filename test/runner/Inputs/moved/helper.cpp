#include <cuda.h>

class Grid {
public:
  void zero() {
    select();
    cuMemsetD8(cells, 0, 64);
  }
  void fill() {
    select();
    cuMemsetD8(cells, 1, 64);
  }

private:
  void select() { cuCtxPushCurrent(context); }

  CUcontext context;
  CUdeviceptr cells;
};

void start(Grid &grid) { grid.zero(); }
void mark(Grid &grid) { grid.fill(); }
