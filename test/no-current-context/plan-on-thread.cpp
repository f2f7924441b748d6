// cuFFT does not bind a context to run a plan.
//
// RUN: %check_cudactx %s

#include <cuda.h>
#include <cufft.h>
#include <thread>

void transform(cufftHandle plan, cufftComplex *data) {
  std::thread([=] {
    cufftExecC2C(plan, data, data, CUFFT_FORWARD);
    // CHECK: :[[@LINE-1]]:5: warning: 'cufftExecC2C' fails here, as no context is current on a new thread [cudactx-no-current-context]
    // CHECK-NEXT: :[[@LINE-3]]:3: note: through this call to the lambda
  }).join();
}
