// A stand-in for the cuFFT of CUDA 11.8.
#define CUFFT_VERSION 10900
typedef enum cufftResult_t { CUFFT_SUCCESS } cufftResult;
typedef int cufftHandle;
cufftResult cufftCreate(cufftHandle *plan);
cufftResult cufftDestroy(cufftHandle plan);
