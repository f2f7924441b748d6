// Mixing that breaks a later call is not said to work.
//
// RUN: %check_cudactx %s
// RUN: %check_cudactx %s --check-prefix=SILENT -- -DCORRECT

#include <cuda.h>
#include <cufft.h>

class Correlator {
public:
  explicit Correlator(int taps) { cufftPlan1d(&plan, taps, CUFFT_R2C, 1); }
  ~Correlator() { cufftDestroy(plan); }
  void run(CUdeviceptr in, CUdeviceptr out) {
    cufftExecR2C(plan, (cufftReal *)in, (cufftComplex *)out);
  }

private:
  cufftHandle plan;
};

int main() {
  CUcontext capture;
  CUdeviceptr in, out;
  Correlator correlator(256);
#ifdef CORRECT
  cuDevicePrimaryCtxRetain(&capture, 0);
  cuCtxSetCurrent(capture);
#else
  cuCtxCreate(&capture, nullptr, 0, 0);
  // CHECK: :[[@LINE-1]]:3: warning: context 'capture' created here is current when plan 'plan' from another context runs, which fails [cudactx-runtime-mixing]
  // CHECK-NEXT: :[[@LINE-7]]:14: note: through this call to 'Correlator::Correlator'
  // CHECK-NEXT: :[[@LINE-21]]:35: note: the plan is made here
  // CHECK-NEXT: :[[@LINE+5]]:14: note: through this call to 'Correlator::run'
  // CHECK-NEXT: :[[@LINE-20]]:5: note: 'cufftExecR2C' runs in the created context
#endif
  cuMemAlloc(&in, 4096);
  cuMemAlloc(&out, 4096);
  correlator.run(in, out);
}
