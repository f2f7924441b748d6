// Device memory is lent through an out-parameter. Pinned memory is for the host.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DPINNED

#include <cuda.h>
#include <stdint.h>

static CUcontext heap;

int heap_init(CUdevice device) {
  if (cuCtxCreate(&heap, NULL, 0, device))
  // CHECK: :[[@LINE-1]]:7: warning: context 'heap' created here holds memory that 'heap_get' lends to callers, whose runtime work is in another context; retaining the primary context lets them share it [cudactx-runtime-mixing]
  // CHECK-NEXT: :[[@LINE+13]]:3: note: the memory is allocated here
  // CHECK-NEXT: :[[@LINE+6]]:6: note: 'heap_get' lends it as a plain pointer
    return -1;
  cuCtxPopCurrent(NULL);
  return 0;
}

void heap_get(void **block, size_t bytes) {
  cuCtxPushCurrent(heap);
#ifdef PINNED
  cuMemAllocHost(block, bytes);
#else
  CUdeviceptr address;
  cuMemAlloc(&address, bytes);
  *block = (void *)(uintptr_t)address;
#endif
  cuCtxPopCurrent(NULL);
}
