// A public method may run again, over the context that is already there.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>

class Miner {
public:
  Miner() = default;
  Miner(const Miner &) = delete;
  ~Miner() {
    if (m_context)
      cuCtxDestroy(m_context);
  }
  void newEpoch(CUdevice device, size_t bytes);

private:
  CUcontext m_context = nullptr;
  CUdeviceptr m_table = 0;
};

void Miner::newEpoch(CUdevice device, size_t bytes) {
#ifdef CORRECT
  if (m_context)
    cuCtxDestroy(m_context);
#endif
  cuCtxCreate(&m_context, nullptr, 0, device);
  // CHECK: :[[@LINE-1]]:3: warning: context 'm_context' created here is never destroyed, as its last handle is overwritten [cudactx-context-leak]
  cuMemAlloc(&m_table, bytes);
  cuCtxPopCurrent(nullptr);
}
