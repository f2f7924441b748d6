// The release with which a constructor backs out does not excuse the destructor.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

struct Table {
  Table(CUdevice device);
  Table(const Table &) = delete;
  ~Table();
  CUdevice gpu;
  CUcontext ctx;
  CUdeviceptr rows;
};

Table::Table(CUdevice device) : gpu(device) {
  cuDevicePrimaryCtxRetain(&ctx, gpu);
  // CHECK: :[[@LINE-1]]:3: warning: primary context 'ctx' retained here is not released after the 'Table' is destroyed [cudactx-retain-release]
  // CHECK-NEXT: :[[@LINE+8]]:8: note: 'Table::~Table' leaves it behind
  cuCtxSetCurrent(ctx);
  if (cuMemAlloc(&rows, 64)) {
    cuDevicePrimaryCtxRelease(gpu);
    throw 1;
  }
}

Table::~Table() {
  cuMemFree(rows);
#ifdef CORRECT
  cuDevicePrimaryCtxRelease(gpu);
#endif
}
