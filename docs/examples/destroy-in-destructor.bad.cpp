// The plan's destructor destroys the context that holds the caller's samples.
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <cufft.h>

#define CHECK(call)                                                            \
  do {                                                                         \
    if (int error = (call)) {                                                  \
      std::printf("%s: error %d\n", #call, error);                             \
      std::exit(1);                                                            \
    }                                                                          \
  } while (0)

class Fft {
public:
  Fft(CUdevice device, int size) : device(device) {
    CHECK(cuCtxCreate(&context, nullptr, 0, device));
    CHECK(cufftPlan1d(&plan, size, CUFFT_C2C, 1));
  }
  ~Fft() {
    cufftDestroy(plan);
    cuCtxDestroy(context);
  }
  Fft(const Fft &) = delete;
  Fft &operator=(const Fft &) = delete;

  void transform(cufftComplex *data) {
    CHECK(cufftExecC2C(plan, data, data, CUFFT_FORWARD));
  }

private:
  CUdevice device;
  CUcontext context = nullptr;
  cufftHandle plan = 0;
};

int main() {
  cufftComplex host[256] = {{1, 0}};
  void *samples = nullptr;
  CHECK(cuInit(0));
  {
    Fft fft(0, 256);
    CHECK(cudaMalloc(&samples, sizeof host));
    CHECK(cudaMemcpy(samples, host, sizeof host, cudaMemcpyHostToDevice));
    fft.transform(static_cast<cufftComplex *>(samples));
  }
  CHECK(cudaMemcpy(host, samples, sizeof host, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(samples));
  std::printf("the last bin is %g\n", host[255].x);
}
