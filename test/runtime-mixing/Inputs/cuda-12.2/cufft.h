// A stand-in for the cuFFT of CUDA 12.2.
#define CUFFT_VERSION 11008
typedef enum cufftResult_t { CUFFT_SUCCESS } cufftResult;
typedef int cufftHandle;
cufftResult cufftCreate(cufftHandle *plan);
cufftResult cufftDestroy(cufftHandle plan);
