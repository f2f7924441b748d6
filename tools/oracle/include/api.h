/* The part of CUDA and of the C library that generated programs call. It stands
   in for the real headers, which take far longer to parse than a program. */

#ifndef ORACLE_API_H
#define ORACLE_API_H
#pragma GCC system_header

/* The model must be able to stop a program, and to follow its threads. */
#ifdef ORACLE_RUN
#define exit modelExit
#define pthread_create modelCreateThread
#define pthread_join modelJoinThread
#endif

#define cuCtxCreate cuCtxCreate_v4
#define cuCtxDestroy cuCtxDestroy_v2
#define cuCtxPushCurrent cuCtxPushCurrent_v2
#define cuCtxPopCurrent cuCtxPopCurrent_v2
#define cuDevicePrimaryCtxRelease cuDevicePrimaryCtxRelease_v2
#define cublasCreate cublasCreate_v2
#define cublasSscal cublasSscal_v2
#define cublasDestroy cublasDestroy_v2

#ifdef __cplusplus
extern "C" {
#endif

#ifndef NULL
#ifdef __cplusplus
#define NULL __null
#else
#define NULL ((void *)0)
#endif
#endif

typedef __SIZE_TYPE__ size_t;
typedef unsigned long pthread_t;
void *calloc(size_t count, size_t size);
void free(void *block);
void exit(int status) __attribute__((noreturn));
int pthread_create(pthread_t *thread, const void *attributes,
                   void *(*entry)(void *), void *argument);
int pthread_join(pthread_t thread, void **result);

typedef enum cudaError_enum { CUDA_SUCCESS, CUDA_ERROR_UNKNOWN = 999 } CUresult;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
typedef struct CUctxCreateParams_st CUctxCreateParams;
CUresult cuInit(unsigned Flags);
CUresult cuCtxCreate(CUcontext *pctx, CUctxCreateParams *ctxCreateParams,
                     unsigned flags, CUdevice dev);
CUresult cuCtxDestroy(CUcontext ctx);
CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev);
CUresult cuDevicePrimaryCtxRelease(CUdevice dev);
CUresult cuCtxPushCurrent(CUcontext ctx);
CUresult cuCtxPopCurrent(CUcontext *pctx);
CUresult cuCtxSetCurrent(CUcontext ctx);
CUresult cuCtxGetCurrent(CUcontext *pctx);
CUresult cuCtxSynchronize(void);
CUresult cuCtxGetDevice(CUdevice *device);
CUresult cuCtxSetLimit(int limit, size_t value);
CUresult cuDevicePrimaryCtxSetFlags(CUdevice dev, unsigned flags);
CUresult cuMemAllocPitch(CUdeviceptr *dptr, size_t *pPitch, size_t WidthInBytes,
                         size_t Height, unsigned ElementSizeBytes);
CUresult cuMemcpyDtoHAsync(void *dstHost, CUdeviceptr srcDevice,
                           size_t ByteCount, CUstream hStream);
CUresult cuMemHostRegister(void *p, size_t bytesize, unsigned Flags);
CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize);
CUresult cuMemsetD8(CUdeviceptr dstDevice, unsigned char uc, size_t N);
CUresult cuMemFree(CUdeviceptr dptr);
CUresult cuStreamCreate(CUstream *phStream, unsigned Flags);
CUresult cuStreamSynchronize(CUstream hStream);
CUresult cuStreamDestroy(CUstream hStream);
CUresult cuEventCreate(CUevent *phEvent, unsigned Flags);
CUresult cuEventRecord(CUevent hEvent, CUstream hStream);
CUresult cuEventDestroy(CUevent hEvent);

typedef enum cudaError { cudaSuccess, cudaErrorUnknown = 999 } cudaError_t;
typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct dim3 {
  unsigned x, y, z;
} dim3;
cudaError_t cudaSetDevice(int device);
cudaError_t cudaGetDevice(int *device);
cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags);
cudaError_t cudaDeviceReset(void);
cudaError_t cudaDeviceSynchronize(void);
cudaError_t cudaMalloc(void **devPtr, size_t size);
cudaError_t cudaMemset(void *devPtr, int value, size_t count);
cudaError_t cudaFree(void *devPtr);
cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src,
                               size_t count, size_t offset, int kind);
cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count,
                                 size_t offset, int kind);
cudaError_t cudaStreamCreate(cudaStream_t *pStream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaEventCreate(cudaEvent_t *event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim,
                             void **args, size_t sharedMem,
                             cudaStream_t stream);

typedef enum {
  CUBLAS_STATUS_SUCCESS,
  CUBLAS_STATUS_EXECUTION_FAILED = 13
} cublasStatus_t;
typedef struct cublasContext *cublasHandle_t;
cublasStatus_t cublasCreate(cublasHandle_t *handle);
cublasStatus_t cublasSscal(cublasHandle_t handle, int n, const float *alpha,
                           float *x, int incx);
cublasStatus_t cublasDestroy(cublasHandle_t handle);

typedef enum cufftResult_t { CUFFT_SUCCESS, CUFFT_EXEC_FAILED = 6 } cufftResult;
typedef enum cufftType_t { CUFFT_C2C = 0x29 } cufftType;
typedef int cufftHandle;
typedef struct float2 cufftComplex;
cufftResult cufftPlan1d(cufftHandle *plan, int nx, cufftType type, int batch);
cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *idata,
                         cufftComplex *odata, int direction);
cufftResult cufftDestroy(cufftHandle plan);

#ifdef __cplusplus
}
#endif

#endif
